# shellcheck shell=bash
# Bash completion for carom. It reads the program's own help, so it knows what the program knows.

_carom() {
    local program=${1/#\~/$HOME} word=$2 before=$3 words='' help line
    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        words=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
        words+=' --help --version'
    elif help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null); then
        if [[ $word == -* ]]; then
            words=$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
        elif [[ $before =~ ^-[a-z-]+$ ]] &&
            line=$(grep -m 1 -E -- "^  ($before, --[a-z-]+|(-., )?$before) [A-Z]" <<<"$help"); then
            # An option's value. The help for a NAME, KIND or BY lists the choices: "light or dark".
            words=$(sed -E 's/ \([^)]*\)//g' <<<"$line" |
                sed -nE 's/.* (NAME|KIND|BY)  +(.*: )?//; T; s/,? or |, /\n/g; p' | cut -d ' ' -f 1)
        elif [[ $help == *SCENE* || ${COMP_WORDS[1]} == examples ]]; then
            words=$("$program" examples --names)
            compopt -o filenames 2>/dev/null || true
            mapfile -t COMPREPLY < <(compgen -f -- "$word")
        fi
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _carom carom
