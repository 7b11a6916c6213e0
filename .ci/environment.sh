# Sourced by ./run, ./test and .ci/run, with $root set to the checkout.

# Make .venv if there is none, and install the project in it at the locked versions. $1 is "" or "[dev]".
python_packages() {
    local python="$root/.venv/bin/python" stamp="$root/.venv/installed$1" wanted
    wanted=$(cat "$root/requirements.lock" "$root/pyproject.toml" | cksum)
    [ -x "$python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    echo "Installing into $root/.venv" >&2
    [ -x "$python" ] || "$(command -v python3.11 || echo python3)" -m venv "$root/.venv"
    "$python" -m pip install --quiet --disable-pip-version-check -c "$root/requirements.lock" -e "$root$1" >&2
    # pip compiles what it installs, but not a checkout that it only points to.
    "$python" -m compileall -q "$root/derive"
    echo "$wanted" >"$stamp"
}

# The tests compile real LaTeX, and open real pages in a browser.
system_packages() {
    local missing=() sudo=() pair
    for pair in git:git pdftoppm:poppler-utils pandoc:pandoc chromium:chromium nvim:neovim npm:npm; do
        command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    for pair in amsmath.sty:texlive-latex-base beamer.cls:texlive-latex-recommended tikz.sty:texlive-pictures \
        lmodern.sty:lmodern rsfs10.tfm:texlive-fonts-recommended luaotfload.sty:texlive-luatex \
        xpatch.sty:texlive-latex-extra spanish.ldf:texlive-lang-spanish; do
        kpsewhich "${pair%:*}" >/dev/null 2>&1 || missing+=("${pair#*:}")
    done
    for pair in "Noto Serif:fonts-noto-core" "WenQuanYi Micro Hei:fonts-wqy-microhei"; do
        [ -n "$(fc-list "${pair%:*}" 2>/dev/null)" ] || missing+=("${pair#*:}" fontconfig)
    done
    [ ${#missing[@]} -eq 0 ] && return
    if ! command -v apt-get >/dev/null; then
        echo "The tests need what Debian calls: ${missing[*]}. Install those, and run this again." >&2
        return 1
    fi
    echo "Installing Debian packages: ${missing[*]}" >&2
    [ "$(id -u)" -eq 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian has no Quarto. Without one on the PATH, conda-forge's goes into .venv.
quarto_program() {
    local prefix="$root/.venv/quarto" wrapper="$root/.venv/tools/quarto"
    export PATH="$PATH:$root/.venv/tools"
    command -v quarto >/dev/null && return
    if ! command -v micromamba >/dev/null; then
        echo "The tests need Quarto (quarto.org), or micromamba to install it with." >&2
        return 1
    fi
    echo "Installing Quarto into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge quarto >/dev/null
    mkdir -p "${wrapper%/*}"
    printf '#!/usr/bin/env bash\nexec micromamba run --prefix %q quarto "$@"\n' "$prefix" >"$wrapper"
    chmod +x "$wrapper"
}
