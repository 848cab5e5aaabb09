"""Small model-written papers with the parts that a report looks for."""

import gzip

ID = "2603.00001"
TITLE = "TideNet: predicting coastal tides from sparse gauges"
SUMMARY = "In this paper, we propose TideNet, a model that predicts coastal tides from few gauges."
RESULT = "We find that TideNet lowers the mean error from 14.2 cm to 9.1 cm across forty ports."
METHOD = "We train a small recurrent network on the residuals that the harmonic fit leaves."
LIMIT = "One limitation of our model is that it cannot foresee surges driven by distant storms."

ABSTRACT = f"Harbours depend on forecasts of the water level for safe passage. {SUMMARY}"
BODY = rf"""
\section{{Introduction}}
Tides govern when large ships can enter shallow harbours \cite{{moon}}.
However, most small ports have no gauge, and forecasts for them remain poor \cite{{moon,wind}}.

Our contributions are as follows:
\begin{{itemize}}
\item We introduce a way to carry harmonic constants over from neighbouring stations.
\item We release ten years of hourly water levels, available at \url{{https://github.com/example/tides}}.
\end{{itemize}}
\section{{Method}}
{METHOD} We use the lunar terms of Lee \cite{{moon}} as inputs at every hour (Figure~\ref{{plan}}).

We combine three nearby gauges by weighting each with its distance along the coast.

We estimate the depth of each channel from old sounding charts and satellite images.
\begin{{figure}}\caption{{A gauge.}}\label{{gauge}}\end{{figure}}
\begin{{figure}}\caption{{Overview of TideNet.}}\label{{plan}}\end{{figure}}
\section{{Experiments}}
{RESULT} Table~\ref{{errors}} has each coast.

We observe that the gain is largest in estuaries, where errors fall by 48\% in winter.

Per coast, the mean error of TideNet across the ports stays under a tenth of the tidal range.
\begin{{table}}\caption{{Errors.}}\label{{errors}}
\begin{{tabular}}{{ll}}Coast & Error\\North & 9.4\end{{tabular}}\end{{table}}
"""
ENDING = rf"""\section{{Conclusion}}
{LIMIT}
\section*{{Acknowledgements}}
We show our thanks to the harbour masters, who achieved 99.5\% uptime for our gauges."""

THEOREM = r"""
\section{Introduction}
Knots with few crossings have been tabulated for more than a century, yet little is known of
their widths. In this note we study the width of alternating knots.
\begin{theorem}Let $K$ be an alternating knot with $n$ crossings. Then the width of $K$ is at
most $2\sqrt{n}$.\end{theorem}
The key idea is to cut the diagram along a short separating curve, i.e. A. Lee's curve."""


def source(body=BODY + ENDING, title=TITLE, abstract=ABSTRACT):
    return rf"""\documentclass{{article}}\newtheorem{{theorem}}{{Theorem}}
\title{{{title}}}\author{{Ada Quill \and Bo Reed}}
\begin{{document}}\maketitle\begin{{abstract}}{abstract}\end{{abstract}}{body}
\begin{{thebibliography}}{{9}}
\bibitem{{moon}} Ann Lee. \newblock Lunar forces. \newblock arXiv:2001.00010, 2020.
\bibitem{{wind}} Cy Fenn. \newblock Wind surges in narrow northern estuaries. \newblock 2021.
\end{{thebibliography}}\end{{document}}"""


def packed(**changes):
    return gzip.compress(source(**changes).encode())
