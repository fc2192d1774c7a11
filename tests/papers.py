"""Formulas as a lecturer on transformers would paste them from papers."""
# ruff: noqa: E501

FORMULAS = r"""
\mathrm{Attention}(Q, K, V) = \mathrm{softmax}\left(\frac{QK^T}{\sqrt{d_k}}\right)V
\begin{align*} \mathrm{MultiHead}(Q, K, V) &= \mathrm{Concat}(\mathrm{head_1}, ..., \mathrm{head_h})W^O \\ \text{where}~\mathrm{head_i} &= \mathrm{Attention}(QW^Q_i, KW^K_i, VW^V_i) \\ \end{align*}
\begin{equation} \mathrm{FFN}(x)=\max(0, xW_1 + b_1) W_2 \label{eq:ffn} \end{equation}
PE_{(pos,2i)} = sin(pos / 10000^{2i/d_{\text{model}}})
lrate = d_{\text{model}}^{-0.5} \cdot \min({step\_num}^{-0.5}, {step\_num} \cdot {warmup\_steps}^{-1.5})
W^Q_i \in \mathbb{R}^{d_{\text{model}} \times d_k}
\alpha_{ij} = \frac{\exp(e_{ij})}{\sum_{k=1}^{T_x} \exp(e_{ik})}
\mathcal{L}(\theta) = -\frac{1}{N}\sum_{t=1}^{N} \log p_\theta(x_t \mid x_{<t})
\operatorname{LN}(\bm{x}) = \frac{\bm{x} - \mu}{\sqrt{\sigma^2 + \epsilon}} \odot \boldsymbol\gamma + \boldsymbol{\beta}
\text{RMS}(\mathbf{a}) = \sqrt{\frac{1}{n} \sum_{i=1}^{n} a_i^2}
M_{ij} = \begin{cases} 0 & \text{if } j \le i, \\ -\infty & \text{otherwise.} \end{cases}
M_{ij} = \left\{ \begin{array}{ll} 0 & j \lt i \\ -\infty & \mbox{if $j \geq i$} \end{array} \right.
R_{m} = \begin{pmatrix} \cos m\theta & -\sin m\theta \\ \sin m\theta & \cos m\theta \end{pmatrix}
\langle f_q(\bm{x}_m, m), f_k(\bm{x}_n, n) \rangle = \operatorname{Re}\big[q_m k_n^* e^{i(m-n)\theta}\big]
\hat{y} = \operatorname*{arg\,max}_{w \in \mathcal{V}} p(w | x), \quad q \not= k, \quad w \not\in S
\underbrace{Q K^\top + M}_{\text{scores}} \Rightarrow \overbrace{A V}^{n \times d}
s = q \cdot k \\ w = e^{s} / Z
\begin{aligned} \ell &= (a+b)^2 \\[2pt] &= a^2 + 2ab + b^2 \end{aligned}
\text{GELU}(x) \approx 0.5x\left(1 + \tanh\left[\sqrt{2/\pi}\,(x + 0.044715x^3)\right]\right)
D_{\mathrm{KL}}(p \,\|\, q) = \mathbb{E}_{x \sim p}\Bigl[\log \frac{p(x)}{q(x)}\Bigr]
\theta_{t+1} \leftarrow \theta_t - \eta \frac{\hat m_t}{\sqrt{\hat v_t} + 10^{-8}}
\frac{\partial \mathcal L}{\partial z_i} = p_i - \mathbb{1}[i = y]
\cos\theta = \frac{\mathbf{q}^\top \mathbf{k}}{\lVert \mathbf{q} \rVert_2 \, \|\mathbf{k}\|_2}
h = W_0 x + \Delta W x = W_0 x + \tfrac{\alpha}{r} BAx, \; r \ll \min(d, k)
L(N) = \left(N_c / N\right)^{\alpha_N}, \qquad C \approx 6ND \propto O(n^2 d)
x'_i \overset{\text{def}}{=} \tilde{x}_i + \bar{v} \xrightarrow{\text{MLP}} \overline{a+b}
{\bf h}_t = {\rm softmax}({1 \over \tau} z)_{[1:n]} \in \{0, 1\}^{|V|}
\mathrm{PPL} := \Big( \prod_{t=1}^T \frac{1}{p(w_t)} \Big)^{1/T} \tag{3}
\sum_{\substack{j \le i \\ j \ne 0}} \binom{n}{k} \sqrt[3]{x + 1} \lfloor n/2 \rfloor
\text{top-$k$ keeps 50\% of {all} x\_i}, \texttt{[CLS]}, 15% \times 10,000
\nabla_\theta J = \left. \frac{d f}{d x} \right|_{x=0} + \lim_{\tau \to 0} \int_0^1 f(x)\,\mathrm{d}x
A = \begin{bmatrix} a_{11} & \cdots & a_{1n} \\ \vdots & \ddots & \vdots \\ a_{n1} & \cdots & a_{nn} \end{bmatrix}
x ∈ ℝ^d ⇒ x ⊙ y ≠ 0, ϵ ≤ 1, a \not\approx b \not\propto c
""".strip().splitlines()
