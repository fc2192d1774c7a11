function Span(span)
  local code = (span.attributes.style or ""):match("^color:#(%x+)$")
  if code and FORMAT == "beamer" then
    local opening = "\\textcolor[HTML]{" .. code:upper() .. "}{"
    return { pandoc.RawInline("latex", opening), span, pandoc.RawInline("latex", "}") }
  end
end
