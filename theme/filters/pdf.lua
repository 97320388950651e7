-- The course's blocks as calls to the functions of theme/pdf/blocks.typ.

local plan = require("plan")
local speech = require("speech")
local M = {}
local exercises, quizzes = 0, 0
local awaiting_goals = plan.pages:filter(function(page) return page.has_goals end)

local function typst(pattern, ...)
  return pandoc.RawBlock("typst", pattern:format(...))
end

local function quoted(text)
  return '"' .. text:gsub('[\\"]', "\\%0") .. '"'
end

-- #name(arguments)[first body][second body]…
local function call(name, arguments, ...)
  local blocks = pandoc.Blocks({ typst("#%s(%s)[", name, arguments) })
  for place, body in ipairs({ ... }) do
    if place > 1 then blocks:insert(typst("][")) end
    blocks:extend(body)
  end
  return blocks .. { typst("]") }
end

-- The same, with a first body that stays on its line.
local function titled(name, arguments, title, body)
  local opening = pandoc.RawInline("typst", ("#%s(%s)["):format(name, arguments))
  local line = pandoc.Inlines({ opening }) .. title .. { pandoc.RawInline("typst", "][") }
  return pandoc.Blocks({ pandoc.Plain(line) }) .. body .. { typst("]") }
end

local function for_the_end(list, blocks)
  return pandoc.Div(blocks, { gather = list })
end

function M.goals(content)
  return call("objectifs", quoted(plan.details(awaiting_goals:remove(1)).duration), content)
end

function M.box(kind, label, title, content, id, on_one_page)
  local anchor = id ~= "" and { typst("#metadata(none)<%s>", id) } or {}
  local box = titled(kind, quoted(label), title, content)
  return anchor .. (on_one_page and call("block", "breakable: false, spacing: 1.4em", box) or box)
end

function M.exercise(exercise)
  exercises = exercises + 1
  local id = quoted(exercise.id ~= "" and exercise.id or "exercice-" .. exercises)
  local arguments = ("%s, %s, %d, %s"):format(id, quoted(exercise.level), exercise.rank, exercise.solution ~= nil)
  local blocks = titled("exercice", arguments, exercise.title, exercise.statement)
  if exercise.solution then
    blocks:insert(for_the_end("corriges", titled("corrige", id, exercise.title, exercise.solution)))
  end
  return blocks
end

-- On paper the hints would be read at once, so they wait with the solution.
function M.workshop(workshop)
  local id, kind = quoted(workshop.id), ', sorte: "Atelier"'
  local arguments = ("%s, %s, %d, true"):format(id, quoted(workshop.level), workshop.rank)
  local blocks = titled("exercice", arguments .. kind, workshop.title, workshop.statement .. M.tabs(workshop.starters))
  local hints = pandoc.Blocks({ pandoc.Para(pandoc.Strong("Indices.")), pandoc.BulletList(workshop.hints) })
  blocks:insert(for_the_end("corriges", titled("corrige", id .. kind, workshop.title, hints .. workshop.solution)))
  return blocks
end

function M.quiz(questions)
  quizzes = quizzes + 1
  local id = quoted("quiz-" .. quizzes)
  local asked, keys = pandoc.Blocks({}), pandoc.Blocks({})
  for number, question in ipairs(questions) do
    local choices, explanations = pandoc.Blocks({}), pandoc.Blocks({})
    for _, answer in ipairs(question.answers) do
      local letter = quoted(answer.letter)
      choices:extend(call("choix", letter, { pandoc.Plain(answer.words) }))
      explanations:extend(call("explication", ("%s, %s"):format(letter, answer.right), answer.explanation))
    end
    asked:extend(call("question", number, question.statement .. choices))
    keys:extend(call("reponse", ("%d, %s"):format(number, quoted(question.key)), explanations))
  end
  return call("quiz", id, asked) .. { for_the_end("reponses", call("reponses", id, keys)) }
end

function M.tabs(tabs)
  local blocks = pandoc.Blocks({})
  for _, tab in ipairs(tabs) do blocks:extend(call("langage", quoted(tab.name), tab.content)) end
  return blocks
end

-- Gives each formula its words. Quarto has put a numbered one inside an equation of its own, which needs them too.
function M.with_spoken_formulas(inlines)
  if not inlines:find_if(function(inline) return inline.t == "Math" end) then return nil end
  local result = pandoc.Inlines({})
  for _, inline in ipairs(inlines) do
    if inline.t == "Math" then
      local words, previous = quoted(speech.of(inline.text)), result[#result]
      if previous and previous.t == "RawInline" and previous.text:find("^#math.equation%(") then
        previous.text = previous.text:gsub("%[ $", function() return "alt: " .. words .. ", [ " end)
      end
      result:extend({ pandoc.RawInline("typst", ("#formule(%s)["):format(words)), inline, pandoc.RawInline("typst", "];") })
    else
      result:insert(inline)
    end
  end
  return result
end

function M.term(id, words)
  local opening = pandoc.RawInline("typst", ("#terme(%s)["):format(quoted(id)))
  return { opening } .. words .. { pandoc.RawInline("typst", "];") }
end

return M
