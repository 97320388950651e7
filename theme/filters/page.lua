-- What theme/site/page.html puts around a chapter: its heading and the book's navigation.

local plan = require("plan")
local typography = require("typography")
local M = {}

local function inlines(markdown)
  return pandoc.utils.blocks_to_inlines(pandoc.read(markdown, "markdown").blocks):walk(typography)
end

-- Pandoc then gives each line an anchor, to which the origin of a number can lead.
function M.with_line_anchors(block)
  if not block.classes:includes("cell-code") then return nil end
  for place, chunk in ipairs(plan.page.shown) do
    if chunk[2] == block.text then
      block.identifier = "code-" .. table.remove(plan.page.shown, place)[1]
      return block
    end
  end
end

function M.with_navigation(meta)
  local parts, links = pandoc.List(), pandoc.List()
  for place, page in ipairs(plan.pages) do
    links[place] = {
      href = page.href,
      number = page.number,
      label = page.label,
      title = inlines(page.title),
      current = place == plan.place,
    }
    if place == 1 or page.part ~= plan.pages[place - 1].part then
      parts:insert({ title = page.part, pages = pandoc.List() })
    end
    parts[#parts].pages:insert(links[place])
  end
  local here = links[plan.place]
  meta.page = {
    root = quarto.project.offset,
    home = plan.place == 1,
    id = plan.page.id,
    part = tonumber(plan.page.number) and plan.page.part or "",
    label = here.label,
    title = here.title,
    name = pandoc.utils.stringify(here.title),
    slides = plan.page.has_goals and not plan.page.is_appendix and pandoc.path.filename(plan.page.href),
    parts = parts,
    previous = links[plan.place - 1],
    next = links[plan.place + 1],
  }
  return meta
end

return M
