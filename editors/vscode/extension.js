const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("derive").get("command");
  const documentSelector = [{ scheme: "file", pattern: "**/*.{tex,md,qmd,Rmd,Rnw,py}" }];
  client = new LanguageClient("derive", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
