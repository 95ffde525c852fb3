// Starts `questwright lsp`. All that the editor knows of the language comes from there.

const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const { path: command, prove, budget, memory } = workspace.getConfiguration("questwright");
  client = new LanguageClient(
    "questwright",
    "Questwright",
    { command, args: ["lsp"] },
    {
      documentSelector: [
        { language: "questwright", scheme: "file" },
        { language: "questwright", scheme: "untitled" },
      ],
      initializationOptions: { prove, budget, memory },
    },
  );
  try {
    await client.start();
  } catch {
    offerSetting(command);
  }
}

async function offerSetting(command) {
  const message = `"${command} lsp" did not start. Install Questwright with its lsp extra, or say where it is.`;
  if (await window.showErrorMessage(message, "Open the setting")) {
    await commands.executeCommand("workbench.action.openSettings", "questwright.path");
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function activate(context) {
  let latest = start();
  // One after another, so that two quick changes do not leave two servers running.
  const restart = () => (latest = latest.then(stop).finally(start).catch(console.error));
  context.subscriptions.push(
    commands.registerCommand("questwright.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("questwright") && restart()),
  );
  await latest;
}

module.exports = { activate, deactivate: stop };
