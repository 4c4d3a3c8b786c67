#!/bin/sh
# Fetches the training sources into data/raw, each at the commit that the built-in model saw.
# usage: data/fetch.sh [chinese-poetry] [chinese-classics] [Classical-Modern]    (default: all three)
# REMOTE replaces https://github.com, for a mirror; RAW replaces data/raw.
set -eu

data=$(cd "$(dirname "$0")" && pwd)
raw=${RAW:-$data/raw}

# fetch OWNER NAME COMMIT: checks out the paths that match the patterns on standard input.
fetch() {
    if [ -e "$raw/$2" ]; then
        echo "$raw/$2 is there already" >&2
        return
    fi
    # An interrupted download must not pass for a whole source.
    partial="$raw/.$2.partial"
    rm -rf "$partial"
    git init --quiet "$partial"
    git -C "$partial" remote add origin "${REMOTE:-https://github.com}/$1/$2"
    git -C "$partial" sparse-checkout set --no-cone --stdin
    git -C "$partial" fetch --depth 1 --filter=blob:none origin "$3"
    git -C "$partial" checkout --quiet FETCH_HEAD
    rm -rf "$partial/.git"
    mv "$partial" "$raw/$2"
}

[ $# -gt 0 ] || set -- chinese-poetry chinese-classics Classical-Modern
for name; do
    case $name in
    chinese-poetry)
        printf '%s\n' '/LICENSE' '*.json' '!/strains/**' '!/rank/**' '!/loader/**' |
            fetch chinese-poetry "$name" 99ebbef7e1345c0985c44b9fd96a3f9e776f117b
        ;;
    chinese-classics)
        printf '%s\n' '/LICENSE' '/base-data/**' '!/base-data/buddha/**' \
            '!**/san-ming-tong-hui/**' '!**/yue-wei-cao-tang-bi-ji/**' |
            fetch ifcalm "$name" f3ac8559ad019e7904a679f50c982ce16f2a2365
        ;;
    Classical-Modern)
        { echo /LICENSE && sed 's|.*|/古文原文/&/**/text.txt|' "$data/classical-modern.txt"; } |
            fetch NiuTrans "$name" 4e746ea9fa99c3c0d7051c45397330bef7b0962d
        ;;
    *)
        echo "unknown source $name: choose from chinese-poetry, chinese-classics, Classical-Modern" >&2
        exit 2
        ;;
    esac
done
