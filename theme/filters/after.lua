-- What must wait until Quarto has resolved paths, captions and references.

local HEAVY_BYTES, PIXELS_A_POINT = 250000, 1.44
local READABLE_PIXELS, GGPLOT_TICK_POINTS, DIGIT_HEIGHT = 11, 8.8, 0.725

local function scrolling(tbl)
  return pandoc.Div(tbl, { class = "defile" })
end

-- R's SVG gives only outlines, a set for each size and direction. The tallest is taken for a digit.
local function smallest_outlined(svg)
  local heights, smallest = {}, GGPLOT_TICK_POINTS
  for set, outline in svg:gmatch('id="glyph%-(%d+)%-%d+">%s*<path d="([^"]*)"') do
    for rise in outline:gmatch("%-([%d.]+)") do heights[set] = math.max(heights[set] or 0, tonumber(rise)) end
  end
  for _, height in pairs(heights) do smallest = math.min(smallest, height / DIGIT_HEIGHT) end
  return smallest
end

-- In points. Matplotlib draws each label at 100 points, then scales it.
local function smallest_label(svg)
  local smallest
  for scale in svg:gmatch('<g [^>]*scale%(([%d.]+) %-[%d.]+%)">') do
    smallest = math.min(smallest or math.huge, 100 * scale)
  end
  return smallest or smallest_outlined(svg)
end

-- With its size known, a figure does not move the page as it loads. A heavy one waits to be seen.
-- --lisible is the least width at which its labels can be read.
local function sized(image)
  local file = image.src:match("%.svg$") and not image.attributes.width and io.open(image.src)
  if not file then return nil end
  local svg = file:read("a")
  file:close()
  if #svg > HEAVY_BYTES then image.attributes.loading = "lazy" end
  local width, height = svg:sub(1, 600):match('width="([%d.]+)pt" height="([%d.]+)pt"')
  if width then
    image.attributes.width = tostring(math.floor(width * PIXELS_A_POINT))
    image.attributes.height = tostring(math.floor(height * PIXELS_A_POINT))
    image.attributes.style = ("--lisible: %dpx"):format(math.ceil(width * READABLE_PIXELS / smallest_label(svg)))
    image.classes:insert("lisible")
  end
  return image
end

-- "Figure 3.1" at the start of a caption, which Quarto leaves as plain words.
local function labelled(plain)
  local words = plain.content
  if words[2] and words[2].text == "\u{A0}" and (words[1].text == "Figure" or words[1].text == "Tableau") then
    local _, space = words:find_if(function(word) return word.t == "Space" end)
    if not space then return nil end
    local label = pandoc.Span({ table.unpack(words, 1, space - 1) }, { class = "legende chiffres-numbering" })
    return pandoc.Plain({ label, table.unpack(words, space) })
  end
end

-- On the home page, the book's title is the first heading.
local function under_the_title(header)
  header.level = math.max(header.level, 2)
  return header
end

-- Solutions and quiz keys leave their chapter for the end of the book.
local function gathered(blocks)
  local found = { corriges = pandoc.Blocks({}), reponses = pandoc.Blocks({}) }
  blocks = blocks:walk({
    Div = function(div)
      local list = found[div.attributes.gather]
      if list then
        list:extend(div.content)
        return {}
      end
    end,
  })
  for _, name in ipairs({ "corriges", "reponses" }) do
    if #found[name] > 0 then
      blocks:insert(pandoc.RawBlock("typst", "#ouvrir-" .. name .. "()"))
      blocks:extend(found[name])
    end
  end
  return blocks
end

function Pandoc(doc)
  if quarto.doc.is_format("html") then
    doc.blocks = doc.blocks:walk({
      Table = scrolling,
      Image = sized,
      Plain = labelled,
      Header = under_the_title,
      Math = require("formulas").with_origins,
    })
  else
    doc.blocks = doc.blocks:walk(require("editions").after_quarto):walk({ Inlines = require("pdf").with_spoken_formulas })
    doc.blocks = gathered(doc.blocks)
  end
  return doc
end
