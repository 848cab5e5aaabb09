"""A model-written article in JATS. Its study does not exist."""

DOI = "10.5555/fluids"
TITLE = "Early fluids in sepsis: a randomised trial"
ARTICLE = rf"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) v1.3//EN" "JATS-archivearticle1-3.dtd">
<article xmlns:mml="http://www.w3.org/1998/Math/MathML" article-type="research-article">
<front><article-meta>
<article-id pub-id-type="doi">{DOI}</article-id>
<title-group><article-title>Early fluids in <italic>sepsis</italic>: a randomised
  trial<xref ref-type="fn" rid="n1">*</xref></article-title></title-group>
<contrib-group>
<contrib contrib-type="author"><name><surname>Byron</surname><given-names>Ada</given-names></name>
  <xref ref-type="aff" rid="a1">1</xref></contrib>
<contrib contrib-type="author"><collab>The Harbour Trial Group</collab></contrib>
<contrib contrib-type="editor"><name><surname>Editor</surname></name></contrib>
</contrib-group>
<aff id="a1"><label>1</label><institution>Harbour Hospital</institution>, Leiden</aff>
<abstract abstract-type="teaser"><p>Fluids help.</p></abstract>
<abstract><title>Abstract</title>
<sec><title>Background</title><p>The best time for fluids in sepsis is unknown.</p></sec>
<sec><title>Results</title><p>Early fluids lowered mortality.</p></sec></abstract>
</article-meta></front>
<body>
<sec id="s1"><label>1.</label><title>Introduction</title>
<p>Sepsis kills one in four patients.<sup><xref ref-type="bibr" rid="r1">1</xref>&ndash;<xref
  ref-type="bibr" rid="r3">3</xref></sup> Blood can hold 10<sup>5</sup> bacteria and much
  CO<sub>2</sub>.</p></sec>
<sec><title>Methods</title><sec><title>Patients</title>
<p>We enrolled 412 adults in nine intensive care units, and assigned them at random to early or
  late fluids (<xref ref-type="fig" rid="f1">Figure 1</xref>).<fig id="f1"><label>Fig. 1</label>
  <caption><title>Flow of patients.</title><p>Few were lost.</p></caption></fig></p>
<p>The dose was <inline-formula><mml:math><mml:mfrac><mml:mi>w</mml:mi><mml:mn>30</mml:mn>
  </mml:mfrac></mml:math></inline-formula>, and the risk <disp-formula id="e1"><label>(1)</label>
  <tex-math>\documentclass{{minimal}}\begin{{document}}$$r = e^x$$\end{{document}}</tex-math>
  </disp-formula></p></sec></sec>
<sec><title>Results</title>
<p>Mortality at 28 days was 18% with early fluids and 27% with late fluids
  (<xref ref-type="table" rid="t1">Table 1</xref>).</p>
<table-wrap id="t1"><label>Table 1</label><caption><p>Outcomes.</p></caption><table>
<tr><th rowspan="2">Outcome</th><th colspan="2">Fluids</th></tr>
<tr><th>Early</th><th>Late</th></tr><tr><td>Death</td><td>18%</td><td>27%</td></tr>
</table></table-wrap></sec>
</body>
<back><ref-list>
<ref id="r1"><element-citation publication-type="journal"><person-group><name><surname>Cole</surname
  ><given-names>B</given-names></name></person-group>
  <article-title>Deaths from sepsis</article-title
  ><source>Harbour Med</source><year>2019</year><pub-id pub-id-type="doi">10.5555/Deaths</pub-id
  ></element-citation></ref>
<ref id="r2">
  <mixed-citation>C. Dean. Counting septic patients. Harbour Med, 2020.</mixed-citation></ref>
<ref id="r3"><mixed-citation>A leaflet.</mixed-citation></ref>
</ref-list></back>
<sub-article><body><p>The reviewer has doubts.</p></body></sub-article>
</article>"""
