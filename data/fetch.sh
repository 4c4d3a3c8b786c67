#!/bin/sh
# Fetches the training sources and the test books into data/raw. data/README.md describes them.
# usage: data/fetch.sh [SOURCE...]    (default: all)
# REMOTE replaces https://github.com and GUTENBERG https://www.gutenberg.org, for mirrors; RAW replaces data/raw.
set -eu

sources='chinese-poetry chinese-classics Classical-Modern wenyuange poetry-source cclue gutenberg'
data=$(cd "$(dirname "$0")" && pwd)
raw=${RAW:-$data/raw}

# once FOLDER COMMAND...: lets the command fill $partial, which then becomes $raw/FOLDER.
# An interrupted download must not pass for a whole source.
once() {
    folder=$raw/$1
    shift
    if [ -e "$folder" ]; then
        echo "$folder is there already" >&2
        cat >/dev/null
        return
    fi
    partial=$(dirname "$folder")/.$(basename "$folder").partial
    rm -rf "$partial"
    mkdir -p "$partial"
    "$@"
    mv "$partial" "$folder"
}

# checkout REPOSITORY COMMIT: the paths that match the patterns on standard input.
checkout() {
    git init --quiet "$partial"
    git -C "$partial" remote add origin "${REMOTE:-https://github.com}/$1"
    git -C "$partial" config core.autocrlf false
    git -C "$partial" config core.longpaths true
    # Names that Windows cannot hold are left out everywhere, so that all systems get the same text.
    # Git for Windows refuses even to list them unless told otherwise, which the fixed commit makes safe.
    git -C "$partial" config core.protectNTFS false
    { cat && printf '%s\n' '!*[?*:"<>|]*' '!**/*[?*:"<>|]*/**'; } |
        git -C "$partial" sparse-checkout set --no-cone --stdin
    git -C "$partial" fetch --depth 1 --filter=blob:none origin "$2"
    git -C "$partial" checkout --quiet FETCH_HEAD
    rm -rf "$partial/.git"
}

# shelf NAME COMMIT: the books of wenyuange/NAME that books.tsv trains on.
shelf() {
    awk -F '\t' -v root="wenyuange/$1/" '$2 == "train" && index($1 "/", root) == 1 {
        count = split($7, books, "|")
        for (i = 1; i <= count; i++) print "/" substr($1 "/", length(root) + 1) books[i] ".txt"
    }' "$data/books.tsv" | once "wenyuange/$1" checkout "wenyuange/$1" "$2"
}

gutenberg() {
    while read -r book; do
        curl --fail --location --silent --show-error --output "$partial/$book-0.txt" \
            "${GUTENBERG:-https://www.gutenberg.org}/files/$book/$book-0.txt"
    done
}

# shellcheck disable=SC2086
[ $# -gt 0 ] || set -- $sources
for name; do
    case $name in
    chinese-poetry)
        printf '%s\n' '/LICENSE' '*.json' '!/strains/**' '!/rank/**' '!/loader/**' |
            once "$name" checkout chinese-poetry/chinese-poetry 99ebbef7e1345c0985c44b9fd96a3f9e776f117b
        ;;
    chinese-classics)
        printf '%s\n' '/LICENSE' '/base-data/**' '!/base-data/buddha/**' \
            '!**/san-ming-tong-hui/**' '!**/yue-wei-cao-tang-bi-ji/**' |
            once "$name" checkout ifcalm/chinese-classics f3ac8559ad019e7904a679f50c982ce16f2a2365
        ;;
    Classical-Modern)
        { echo /LICENSE && sed 's|.*|/古文原文/&/**/text.txt|' "$data/classical-modern.txt"; } |
            once "$name" checkout NiuTrans/Classical-Modern 4e746ea9fa99c3c0d7051c45397330bef7b0962d
        ;;
    wenyuange)
        shelf art 232698cc4267c1d2a2b267a241fc8edb25b1a6f3
        shelf dao 6f978e5dc0bb8cb34ca4bcdc6a6891c2d0a51d44
        shelf history 7b3f7b1d7dfff5065359c72e8a74fb0a6410ec7e
        shelf ji b90d09b6d7d94a8a988802993b9343891b0431fa
        shelf medicine e0c7bf09b2841848fd3a53160cbc17d1bf51d87b
        shelf poem e95803e6bec9a231f56f901587ccc73b397f1a56
        shelf ru 2f3a39cabc8de44b77ebd67f23c4f777ba053876
        shelf yi bd7b937206268fd523749ebca2f9f1208ef708d3
        shelf zi 38a3dc52b4bfabe2063e6a452e7e7e8669bb9bd9
        ;;
    poetry-source)
        printf '%s\n' '/LICENSE' '/source/词/金/*.base.json' '/source/词/元/*.base.json' \
            '/source/词/清/*.base.json' '/source/诗/清/*.000[0-4].base.json' |
            once "$name" checkout snowtraces/poetry-source 17c276bc0247a9f31dd23f8d0ecdd97ae4aa73ab
        ;;
    cclue)
        printf '%s\n' '/LICENSE' '/data/punctuation/*.test.txt' |
            once "$name" checkout Ethan-yt/CCLUE de9239fd29a2d704431af99934d94f4210172643
        ;;
    gutenberg)
        printf '%s\n' 25375 27172 23947 26746 23817 27088 | once "$name" gutenberg
        ;;
    *)
        echo "unknown source $name: choose from $sources" >&2
        exit 2
        ;;
    esac
done
