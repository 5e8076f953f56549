<?xml version="1.0" encoding="UTF-8"?>
<!-- Renders Tickwood's XML report as a page that needs no script and no network. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" encoding="UTF-8" doctype-system="about:legacy-compat"/>

  <xsl:template match="/root/petscroot">
    <html lang="en">
      <head>
        <title><xsl:value-of select="runspecification/executable"/></title>
        <style>
          :root { color-scheme: light dark; font: 14px system-ui, sans-serif; }
          th { text-align: left; padding-right: 2em; }
          td, .figure { font-variant-numeric: tabular-nums; padding-right: 2em; }
          .row { display: flex; border-bottom: 1px solid #8884; }
          .name { flex: 1; overflow-wrap: anywhere; }
          .figure { width: 13em; padding: 0; text-align: right; }
          .callees { margin-left: 1.2em; }
          summary { cursor: pointer; }
          summary .name::before { content: "+ "; }
          details[open] > summary .name::before { content: "− "; }
        </style>
      </head>
      <body>
        <h2>Run</h2>
        <table>
          <xsl:for-each select="runspecification/*">
            <tr><th><xsl:value-of select="@desc"/></th><td><xsl:value-of select="."/></td></tr>
          </xsl:for-each>
        </table>
        <h2>Global performance</h2>
        <table>
          <tr><th/><th>Max</th><th>On rank</th><th>Max/min</th><th>Mean</th><th>Total</th></tr>
          <xsl:for-each select="globalperformance/*">
            <tr>
              <th><xsl:value-of select="@desc"/></th>
              <xsl:for-each select="*">
                <td><xsl:value-of select="format-number(., '0.###')"/></td>
              </xsl:for-each>
            </tr>
          </xsl:for-each>
        </table>
        <h2>Call tree, in % of <xsl:value-of select="timertree/totaltime"/> s</h2>
        <b class="row">
          <span class="name">Mean (least to most over ranks)</span>
          <span class="figure">Time</span>
          <span class="figure">Calls per caller</span>
          <span class="figure">Mflop/s</span>
          <span class="figure">MiB/s</span>
          <span class="figure">Reductions/s</span>
        </b>
        <xsl:apply-templates select="timertree/event"/>
      </body>
    </html>
  </xsl:template>

  <xsl:template match="event[events]">
    <details open="">
      <summary class="row"><xsl:call-template name="cells"/></summary>
      <div class="callees"><xsl:apply-templates select="events/event"/></div>
    </details>
  </xsl:template>

  <xsl:template match="event">
    <div class="row"><xsl:call-template name="cells"/></div>
  </xsl:template>

  <xsl:template name="cells">
    <span class="name"><xsl:value-of select="name"/></span>
    <span class="figure"><xsl:apply-templates select="time"/></span>
    <span class="figure"><xsl:apply-templates select="ncalls"/></span>
    <span class="figure"><xsl:apply-templates select="mflops"/></span>
    <span class="figure"><xsl:apply-templates select="mbps"/></span>
    <span class="figure"><xsl:apply-templates select="nreductsps"/></span>
  </xsl:template>

  <xsl:template match="*[value or avgvalue]">
    <xsl:value-of select="format-number(value | avgvalue, '0.##')"/>
    <xsl:if test="avgvalue">
      <small title="Least on rank {minloc}, most on rank {maxloc}">
        <xsl:value-of select="concat(' (', format-number(minvalue, '0.##'), ' to ',
                                     format-number(maxvalue, '0.##'), ')')"/>
      </small>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
