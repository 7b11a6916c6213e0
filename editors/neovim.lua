vim.api.nvim_create_autocmd("FileType", {
  pattern = { "tex", "plaintex", "markdown", "quarto", "rmd", "rnoweb", "python" },
  callback = function(event)
    vim.g.derive_client = vim.g.derive_client or vim.lsp.start_client({ name = "derive", cmd = { "derive", "lsp" } })
    vim.lsp.buf_attach_client(event.buf, vim.g.derive_client)
  end,
})
