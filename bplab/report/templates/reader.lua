-- Reads a JSON list of [format, text] pairs, each on its own and into a Div of its own, so that
-- an unclosed fence or tag ends with its cell. Markdown goes by way of HTML, as in JupyterLab:
-- that is what makes the <img>, <sub> and <table> in it count.
local markdown = "gfm-tex_math_dollars-tex_math_gfm-yaml_metadata_block-footnotes-emoji-alerts"
local no_files = {} -- the sandbox in which an <iframe> fetches nothing

-- One string for each stretch of text, so that a path with spaces can be seen whole.
local function joined(inlines)
  local result = pandoc.Inlines({})
  for _, inline in ipairs(inlines) do
    if inline.t == "Space" or inline.t == "SoftBreak" then inline = pandoc.Str(" ") end
    if inline.t == "Str" and #result > 0 and result[#result].t == "Str" then
      inline = pandoc.Str(result:remove().text .. inline.text)
    end
    result:insert(inline)
  end
  return result
end

local function is_wide(inline, at)
  local sign = inline and pandoc.text.sub(pandoc.utils.stringify(inline), at, at) or ""
  return pandoc.layout.real_length(sign) == 2
end

-- A new line between two Chinese characters is no space.
local function unbroken(inlines)
  return inlines:filter(function(inline, i)
    return not (inline.t == "SoftBreak" and is_wide(inlines[i - 1], -1) and is_wide(inlines[i + 1], 1))
  end)
end

-- Markdown has no captions, so a paragraph "Table: ..." just above a table becomes one.
local function captioned(blocks)
  for i = #blocks - 1, 1, -1 do
    local first = blocks[i].t == "Para" and blocks[i + 1].t == "Table" and blocks[i].content[1]
    if first and first.t == "Str" and first.text:match("^Table: ") then
      local words = blocks:remove(i).content
      words[1] = pandoc.Str(first.text:sub(#"Table: " + 1))
      blocks[i].caption = pandoc.Caption({ pandoc.Plain(words) })
    end
  end
  return blocks
end

function Reader(input)
  local divs = pandoc.Blocks({})
  for _, fragment in ipairs(pandoc.json.decode(tostring(input), false)) do
    local format, text = fragment[1], fragment[2]
    if format == "markdown" then
      local options = { wrap_text = "none", highlight_method = "none" }
      local read = pandoc.read(text .. "\n", markdown):walk({ Inlines = unbroken })
      text = pandoc.write(read, "html", options)
    end
    divs:insert(pandoc.Div(pandoc.read("<body>" .. text, "html", nil, no_files).blocks))
  end
  return pandoc.Pandoc(divs):walk({ Inlines = joined, Blocks = captioned })
end
