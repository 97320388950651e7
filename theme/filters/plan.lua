-- The outline that cours.site.plan wrote before this render.

local M = {}

function M.read_json(name)
  local file = io.open(pandoc.path.join({ quarto.project.directory, name }))
  if not file then return nil end
  local text = file:read("a")
  file:close()
  return pandoc.json.decode(text, false)
end

M.pages = pandoc.List(M.read_json(".chiffres/plan.json"))

local source = pandoc.path.make_relative(quarto.doc.input_file, quarto.project.directory)
M.page, M.place = M.pages:find_if(function(page) return page.source == source end)

-- Its duration, and the label and the code of each shown chunk.
function M.details(page)
  return M.read_json(".chiffres/pages/" .. page.source .. ".json")
end

if M.page then
  for key, value in pairs(M.details(M.page) or {}) do M.page[key] = value end
end

return M
