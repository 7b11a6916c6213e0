-- What a user does in Neovim, and what they see, as JSON on standard output.
local function wait(condition, what)
  if not vim.wait(120000, condition, 10) then
    error("waited in vain for " .. what)
  end
end

Seen = {}

function Underlined(count)
  wait(function() return #vim.diagnostic.get(0) == count end, count .. " diagnostics")
  return vim.tbl_map(function(each)
    local text = vim.api.nvim_buf_get_text(0, each.lnum, each.col, each.end_lnum, each.end_col, {})
    return { text = table.concat(text, "\n"), verdict = each.code, message = each.message }
  end, vim.diagnostic.get(0))
end

function Open(file)
  vim.cmd("edit " .. file)
  wait(function()
    local client = vim.lsp.buf_get_clients(0)[1]
    return client and client.initialized
  end, "the server")
end

function Hover(pattern)
  vim.fn.search(pattern)
  local said
  wait(function()
    local answers = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(), 60000)
    said = answers[1].result
    return said
  end, "words on hover")
  return said.contents.value
end

function Mend(pattern)
  vim.fn.search(pattern)
  local offered
  vim.ui.select = function(actions, _, choose)
    offered = actions[1][2].title
    choose(actions[1])
  end
  wait(function()
    if not offered then
      vim.lsp.buf.code_action()
    end
    return vim.wait(300, function() return offered end)
  end, "a quick fix")
  return offered
end

function Run(steps)
  local finished, problem = pcall(steps)
  Seen.problem = not finished and problem or nil
  Seen.text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
  io.stdout:write(vim.json.encode(Seen))
  vim.cmd("qall!")
end
