"""Writes the styles that give Beamer and reveal.js the lesson's colours and font."""

from attnviz.lesson.look.theme import Theme

# A filter, since pandoc's LaTeX writer drops a span's style.
BEAMER_COLOURS = r"""function Span(span)
  local code = (span.attributes.style or ""):match("^color:#(%x+)$")
  if code and FORMAT == "beamer" then
    local opening = "\\textcolor[HTML]{" .. code:upper() .. "}{"
    return { pandoc.RawInline("latex", opening), span, pandoc.RawInline("latex", "}") }
  end
end
"""


def beamer_preamble(theme: Theme, declarations: list[str]) -> str:
    """The theme's colours, and then the declarations of the text's characters."""
    background, ink = (theme.colours[role][1:].upper() for role in ("background", "ink"))
    lines = [
        rf"\definecolor{{background}}{{HTML}}{{{background}}}",
        rf"\definecolor{{ink}}{{HTML}}{{{ink}}}",
        r"\setbeamercolor{normal text}{fg=ink, bg=background}",
        r"\setbeamercolor{structure}{fg=ink}",
        r"\AtBeginEnvironment{beamer@frameslide}{\centering}",
        *declarations,
    ]
    return "\n".join(lines) + "\n"


def reveal_style(theme: Theme) -> str:
    return f"""\
body.reveal-viewport {{ background: {theme.colours["background"]} }}
.reveal .slides, .reveal .slides :is(h1, h2) {{ color: {theme.colours["ink"]} }}
.reveal .slides :is(h1, h2) {{ font-size: 56px; text-transform: none }}
.reveal .slides :is(h2, p) {{ text-align: center }}
.reveal .slides p {{ font-size: 34px }}
#title-slide:not(.center) {{ margin-top: 300px }}
"""
