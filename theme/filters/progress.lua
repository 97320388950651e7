-- The steps of a reader's progress, and the names under which the browser stores them.

local M = {}
local DIGEST_LENGTH = 8

-- A quoted value counts by its name, so that computing it again does not change the result.
local function words_of(content)
  return pandoc.utils.stringify(pandoc.Blocks(content):walk({
    Span = function(span)
      local key = span.attributes["data-key"] or span.attributes.key
      return key and pandoc.Str(key)
    end,
    CodeBlock = function(block) return pandoc.Plain(block.text) end,
  }))
end

local function digest(content)
  return pandoc.utils.sha1(words_of(content)):sub(1, DIGEST_LENGTH)
end

-- How the names of a question's answers start. It depends on the statement alone, so a question
-- stays answered when it is moved, or when its answers are reordered or reworded.
function M.question_prefix(page, question)
  return ("reponse.%s.%s."):format(page, digest(question.statement))
end

-- The name under which picking this answer is stored. A question has only one right answer.
function M.answer_name(prefix, answer)
  return prefix .. (answer.right and "juste" or digest({ pandoc.Plain(answer.words) }))
end

-- Makes a div count as one step of its page. It is done once a stored name starts with `prefix`.
-- `kind` names its group in the reader's summary, and `done` is the word shown on it then.
function M.step(div, kind, done, prefix)
  div.attributes["data-etape"] = kind
  div.attributes["data-fait"] = done
  div.attributes["data-prefixe"] = prefix
  return div
end

return M
