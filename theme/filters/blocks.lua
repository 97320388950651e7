-- Reads the blocks of docs/course.md, and hands their parts to the writer of the format.

local M = {}
local BOXES = { piege = "Piège", remarque = "Remarque" }
local LEVELS = { facile = 1, moyen = 2, difficile = 3 }
local MARKS = { ["☐"] = false, ["☒"] = true }

-- Quarto goes on after error(), and exits with success.
local function fail(message, block)
  local words = pandoc.utils.stringify(block)
  io.stderr:write(("theme: %s, in: %s…\n"):format(message, pandoc.text.sub(words, 1, 80)))
  os.exit(1)
end

local function has_class(block, class)
  return block.t == "Div" and block.classes:includes(class)
end

local function title_of(div)
  return pandoc.utils.blocks_to_inlines(pandoc.read(div.attributes.title or "", "markdown").blocks)
end

local function exercise(div)
  local level = div.attributes.niveau
  if not LEVELS[level] then fail("niveau must be facile, moyen or difficile", div) end
  local solution = div.content:find_if(function(block) return has_class(block, "corrige") end)
  return {
    id = div.identifier,
    title = title_of(div),
    level = level,
    rank = LEVELS[level],
    statement = div.content:filter(function(block) return not has_class(block, "corrige") end),
    solution = solution and solution.content,
  }
end

local function items_of(div, class)
  local inner = div.content:find_if(function(block) return has_class(block, class) end)
  local list = inner and #inner.content == 1 and inner.content[1]
  if not list or list.t ~= "BulletList" then fail("a workshop holds one list in ." .. class, div) end
  return list.content
end

-- cours.workshops has read and checked its code.
local function workshop(div)
  local found = exercise(div)
  found.hints = items_of(div, "indices")
  local messages = items_of(div, "erreurs"):map(function(item) return { item[1] } end)
  local title = pandoc.Para(pandoc.Strong(pandoc.Inlines("Erreurs fréquentes.")))
  found.solution:insert(pandoc.Div({ title, pandoc.BulletList(messages) }, { class = "erreurs" }))
  found.statement = found.statement:filter(function(block)
    return not (block.t == "CodeBlock" or has_class(block, "indices") or has_class(block, "erreurs"))
  end)
  found.data = require("plan").read_json(".chiffres/ateliers/" .. found.id .. ".json")
  found.starters = pandoc.List({ "Python", "R" }):map(function(name)
    local starter = pandoc.CodeBlock(found.data[name:lower()].starter, { class = name:lower() })
    return { name = name, content = pandoc.Blocks(starter) }
  end)
  return found
end

local function answer(item, place)
  local words = item[1] and item[1].content or {}
  local right = MARKS[words[1] and words[1].text]
  if right == nil then fail("an answer starts with [ ] or [x]", item) end
  return {
    letter = string.char(64 + place),
    right = right,
    words = words:filter(function(_, at) return at > 2 end),
    explanation = item:filter(function(_, at) return at > 1 end),
  }
end

local function question(div)
  local statement = div.content:clone()
  local list = statement:remove()
  if not list or list.t ~= "BulletList" then fail("a question ends with its answers", div) end
  local answers = list.content:map(answer)
  local right = answers:filter(function(one) return one.right end)
  if #right ~= 1 then fail("a question has exactly one right answer", div) end
  return { statement = statement, answers = answers, key = right[1].letter }
end

local function tabs(div)
  local found, level = pandoc.List(), div.content[1] and div.content[1].level
  if not level then fail("tabs start with a heading", div) end
  for _, block in ipairs(div.content) do
    if block.t == "Header" and block.level == level then
      found:insert({ name = pandoc.utils.stringify(block), content = pandoc.Blocks({}) })
    else
      found[#found].content:insert(block)
    end
  end
  return found
end

function M.rewrite(blocks, writer)
  return blocks:walk({
    Div = function(div)
      local kind = div.classes[1]
      if BOXES[kind] then
        return writer.box(kind, BOXES[kind], title_of(div), div.content, div.identifier, has_class(div, "une-page"))
      elseif kind == "objectifs" then
        return writer.goals(div.content)
      elseif kind == "exercice" then
        return writer.exercise(exercise(div))
      elseif kind == "atelier" then
        return writer.workshop(workshop(div))
      elseif kind == "quiz" then
        local questions = div.content:filter(function(block) return has_class(block, "question") end)
        if #questions ~= #div.content then fail("a quiz holds only questions", div) end
        return writer.quiz(questions:map(question))
      elseif kind == "panel-tabset" then
        return writer.tabs(tabs(div))
      end
    end,
  })
end

return M
