-- Quotes in the pages that another engine runs. In ours, they are woven before Quarto reads them.

local function known_quotes()
  local file = io.open(pandoc.path.join({ quarto.project.directory or ".", ".chiffres", "quotes.json" }))
  if not file then return {} end
  local quotes = pandoc.json.decode(file:read("a"), false)
  file:close()
  return quotes
end

local function val(arguments)
  local words = table.concat(pandoc.List(arguments):map(pandoc.utils.stringify), " ")
  local quote = known_quotes()[words]
  -- With nil, Quarto would end in a Lua trace. This text is a finding when the page is read back.
  if not quote then return pandoc.Str("?val:" .. words) end
  return pandoc.Span(quote.text, { class = "chiffre", ["data-key"] = quote.key })
end

return { val = val }
