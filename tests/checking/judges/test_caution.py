"""Steps that are false in general, and true for all that the checker can tell."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "For this source $H(X) = 1.75$ bits.",
        r"The entropy is $H(X) = -\sum_x p(x) \log p(x) = \log 8$.",
        "The channel has no memory, being memoryless, so $H(X,Y) = H(X) + H(Y)$.",
        "If $Y$ explains $X$ perfectly, then $H(X|Y) = 0$.",
        r"It is easy to choose $L$ so that $E[L(X)] \le H(X) + 1$.",
        r"Thus $H(X) \le \log k$.",
        r"We arrive at $x^2 = 2x + 3$.",
        r"Thus $x^T A y = y^T A x + \log \det A$.",
        r"Each round gives $\log p(x|\theta^t) \le \log p(x|\theta^{t+1})$.",
        r"All $k$ states together give $\sum_i \frac1k = \frac{k}{k}$.",
        r"Conditioning helps: $H(X|Y) < H(X)$.",
        r"The output size is $m = k - 1$. Here $m = 4$.",
        r"The case $n = 2$ is clear. Let it hold for $n - 1 \ge 2$.",
        r"Let $p = (1/2, 1/2)$. If $p$ is instead uniform on a die, then $H(p) = \log 6$.",
        r"Subadditivity gives $H(X) \le \sum_{i=1}^n H(X_i)$.",
        r"$D(p\|q) = 0$ if $p$ and $q$ are the same.",
        r"Put $K = \sum_i 2^{-l_i}$ for a prefix code. Then $K \le 1$.",
        r"With $\sum_k x_k = 1$, the best is $x_1 = x_2 = \cdots = x_n = 1/n$.",
        r"Let $L = \sum_i \ln(1 + e^{w x_i})$. So $\partial L/\partial w_j = \sum_i x_i$.",
        r"Jensen: $\log \sum_j w_j y_j \ge \sum_j w_j \log y_j$ for $w_j \ge 0$.",
        r"Define $H(p) = -\sum_i p_i \log_b p_i$. Then $D(p\|q) \ge 0$.",
        r"Let $X(t) = c$. Then $H(X) = h(1/2) + 1/2$.",
        r"Our model says $p(x,y) = p(x) p(y)$.",
    ],
)
def test_a_step_that_unread_context_may_save_is_not_refuted(text, findings):
    assert "refuted" not in {finding.verdict for finding in findings(text)}


def test_a_lost_minus_sign_is_refuted_whatever_went_unread(last):
    text = r"Suppose the source is exotic. Its entropy is $H(X) = \sum_x p(x) \log p(x)$."
    assert last(text).verdict == "refuted"
