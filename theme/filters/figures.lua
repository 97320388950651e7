-- On the site, an image becomes its versions: R's, and the narrow ones. They are files beside it.

local M = {}
local HEAVY_BYTES, PIXELS_A_POINT = 250000, 1.44
local READABLE_PIXELS, GGPLOT_TICK_POINTS, DIGIT_HEIGHT = 11, 8.8, 0.725
-- What the page's margins and a scroll bar take from the screen's width, at most.
local AROUND_PIXELS = 80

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

-- An SVG file's path, weight and size, and the least width at which its labels can be read.
local function measured(path)
  local file = io.open(path)
  if not file then return nil end
  local svg = file:read("a")
  file:close()
  local width, height = svg:sub(1, 600):match('width="([%d.]+)pt" height="([%d.]+)pt"')
  return width and {
    path = path,
    bytes = #svg,
    width = math.floor(width * PIXELS_A_POINT),
    height = math.floor(height * PIXELS_A_POINT),
    readable = math.ceil(width * READABLE_PIXELS / smallest_label(svg)),
  }
end

local function version(path, name)
  return measured((path:gsub("%.svg$", "." .. name .. ".svg")))
end

local function in_srcset(path)
  return (path:gsub("[^%w/._-]", function(byte) return ("%%%02X"):format(byte:byte()) end))
end

-- With its size known, a figure does not move the page as it loads. A heavy one waits to be seen.
-- Where its labels would be too small, it gives way to its narrow version, or else it pans.
local function fitted(image, wide, is_lazy)
  image.src = wide.path
  image.attributes.width, image.attributes.height = tostring(wide.width), tostring(wide.height)
  if is_lazy or wide.bytes > HEAVY_BYTES then image.attributes.loading = "lazy" end
  local narrow = version(wide.path, "narrow")
  if not narrow then
    image.attributes.style = ("--lisible: %dpx"):format(wide.readable)
    image.classes:insert("lisible")
    return pandoc.Inlines({ image })
  end
  local source = ('<picture><source media="screen and (max-width: %dpx)" srcset="%s" width="%d" height="%d">')
    :format(wide.readable + AROUND_PIXELS, in_srcset(narrow.path), narrow.width, narrow.height)
  return pandoc.Inlines({ pandoc.RawInline("html", source), image, pandoc.RawInline("html", "</picture>") })
end

function M.on_site(image)
  local wide = image.src:match("%.svg$") and not image.attributes.width and measured(image.src)
  if not wide then return nil end
  local in_r = version(image.src, "r")
  if not in_r then return fitted(image, wide) end
  -- A lazy image that is hidden is not fetched.
  return {
    pandoc.Span(fitted(image:clone(), wide, true), { class = "only-python" }),
    pandoc.Span(fitted(image:clone(), in_r, true), { class = "only-r" }),
  }
end

return M
