"""Teaching LaTeX the signs in a text. pdfLaTeX stops at them, and other engines leave a gap."""

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
_COMMANDS = {chr(code): name for code, name in enumerate(_GREEK.split(), ord("α")) if name != "-"}
_COMMANDS |= {"Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Π": "Pi", "Σ": "Sigma"}
_COMMANDS |= {"Φ": "Phi", "Ψ": "Psi", "Ω": "Omega", "√": "surd", "∞": "infty", "∑": "sum"}
_COMMANDS |= {"≈": "approx", "≠": "neq", "≤": "leq", "≥": "geq", "∈": "in", "⋅": "cdot"}
_COMMANDS |= {"→": "rightarrow", "←": "leftarrow", "∂": "partial", "∇": "nabla", "⊤": "top"}
SIGNS = {sign: f"\\{name}" for sign, name in _COMMANDS.items()}
SIGNS |= {"−": "-", "ᵀ": "^T", "′": "'"}
SIGNS |= {chr(ord("₀") + digit): f"_{digit}" for digit in range(10)}

_DECLARE = (
    r"\newcommand\mathsign[2]{\ifPDFTeX\DeclareUnicodeCharacter{#1}{\ensuremath{#2}}\else",
    r"""  \begingroup\lccode`\~="#1\lowercase{\endgroup\protected\def~}{\ensuremath{#2}}%""",
    r"""  \catcode"#1=\active\fi}""",
)


def declarations(text: str) -> list[str]:
    """Lines for the preamble."""
    lines = [rf"\mathsign{{{ord(it):04X}}}{{{SIGNS[it]}}}" for it in SIGNS if it in text]
    return [*_DECLARE, *lines] if lines else []
