-- One Typst file holds both editions of the PDF. What belongs to one stands in a call to `seulement`.

-- "python" or "r", for an element of class only-python or only-r.
local function language_of(element)
  for _, class in ipairs(element.classes) do
    if class == "only-python" or class == "only-r" then return class:sub(6) end
  end
end

local function inlines_in(language, inlines)
  local opening = pandoc.RawInline("typst", ('#seulement("%s")['):format(language))
  return pandoc.Inlines({ opening }) .. pandoc.Inlines(inlines) .. { pandoc.RawInline("typst", "];") }
end

local function block_in(language, block)
  local opening = pandoc.RawBlock("typst", ('#seulement("%s")['):format(language))
  return pandoc.Blocks({ opening, block, pandoc.RawBlock("typst", "]") })
end

local function either(in_python, in_r)
  return inlines_in("python", in_python) .. inlines_in("r", in_r)
end

-- For each column, the language of the span that its heading is, or false.
local function column_languages(tbl)
  local heading = tbl.head.rows[1]
  return (heading and heading.cells or pandoc.List()):map(function(cell)
    local words = pandoc.utils.blocks_to_inlines(cell.contents)
    return #words == 1 and words[1].t == "Span" and language_of(words[1]) or false
  end)
end

local function table_in(language, tbl, languages)
  local function is_kept(_, place) return not languages[place] or languages[place] == language end
  local own = pandoc.utils.to_simple_table(tbl)
  own.aligns, own.widths, own.headers = own.aligns:filter(is_kept), own.widths:filter(is_kept), own.headers:filter(is_kept)
  own.rows = own.rows:map(function(row) return row:filter(is_kept) end)
  return block_in(language, pandoc.utils.from_simple_table(own))
end

-- A table whose headings give columns to one language is written once for each edition.
local function with_own_columns(tbl)
  local languages = column_languages(tbl)
  if not languages:find_if(function(language) return language end) then return nil end
  return table_in("python", tbl, languages) .. table_in("r", tbl, languages)
end

-- R's version of a figure lies beside Python's.
local function path_in_r(path)
  local other = path:gsub("%.svg$", ".r.svg")
  local file = other ~= path and io.open(other)
  return file and file:close() and other
end

local function own_image(image)
  local in_r = image:clone()
  in_r.src = path_in_r(image.src) or image.src
  return in_r.src ~= image.src and either({ image }, { in_r }) or nil
end

-- Quarto has already written an image that has an alt text as Typst.
local function own_written_image(raw)
  local before, path, after = raw.text:match('^(#box%(image%(")([^"]+)(".*)$')
  local other = path and path_in_r(path)
  return other and either({ raw }, { pandoc.RawInline("typst", before .. other .. after) }) or nil
end

local function own_blocks(div)
  local language = language_of(div)
  return language and block_in(language, div)
end

local function own_words(span)
  local language, in_r = language_of(span), span.attributes["data-r"]
  if language then return inlines_in(language, span.content) end
  if in_r then return either(span.content, { pandoc.Str(in_r) }) end
end

-- Words wait until Quarto has read the captions, which hold values too.
return {
  before_quarto = { Div = own_blocks, Table = with_own_columns },
  after_quarto = { Span = own_words, Image = own_image, RawInline = own_written_image },
}
