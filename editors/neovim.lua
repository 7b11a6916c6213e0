local server = { name = "derive", cmd = { "derive", "lsp" } }
local client

vim.api.nvim_create_autocmd("FileType", {
  pattern = { "tex", "plaintex", "markdown", "quarto", "rmd", "rnoweb", "python" },
  callback = function(event)
    if vim.lsp.start then
      vim.lsp.start(server, { bufnr = event.buf })
    else -- Neovim 0.7
      client = client or vim.lsp.start_client(server)
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
