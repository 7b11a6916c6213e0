import shutil
import subprocess
from zipfile import ZipFile


def test_the_extension_packages(repository, tmp_path):
    folder = shutil.copytree(
        repository / "editors/vscode", tmp_path / "vscode", ignore=shutil.ignore_patterns("node_*")
    )
    for command in ("npm ci --ignore-scripts --no-audit", "node --check extension.js", "npm run package"):
        done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stdout + done.stderr
    packed = set(ZipFile(folder / "derive.vsix").namelist())
    assert {"extension/extension.js", "extension/node_modules/vscode-languageclient/node.js"} <= packed
