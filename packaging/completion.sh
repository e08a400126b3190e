# shellcheck shell=bash
# Bash completion for clcheck. Options and names come from the executable, so they cannot fall behind it.

_clcheck() {
    local program=$1 word=$2 previous=$3 command=run words=""
    case ${COMP_WORDS[1]} in fuzz | list | devices | report | diff) command=${COMP_WORDS[1]} ;; esac
    case $previous in
    --level) words="smoke quick full exhaustive" ;;
    --route) words="source binary link spir-v" ;;
    --std) words="CL1.2 CL2.0 CL3.0 CL3.1 CLC++ CLC++2021" ;;
    --device) words="cpu gpu accelerator" ;;
    --out | --icd | --caselist | --baseline | --skips | --flakes | --known | --dump-kernels) ;;
    --offline-compiler | --offline-cache | --build-options | --minutes) ;;
    --values | --label | --launcher | --worker | --reconnect) ;;
    -j | --jobs | --edition | --seed | --timeout | --shard | --pack | --pack-with | --after | --repeat | --repro-seconds) ;;
    *)
        if [[ $word == -* ]]; then
            words=$("$program" "$command" --help | grep -oE -- '--[a-z-]+' | sort -u)
        elif [[ $word == *.* && $command =~ run|list ]]; then
            # One part further than what is typed.
            local dots=${word//[^.]/}
            words=$("$program" list --level full "$word*" 2>/dev/null | cut -d. -f"1-$((${#dots} + 1))" | sort -u)
        elif [[ $command =~ run|list ]]; then
            words=$("$program" list --level smoke | cut -d. -f1,2 | tr . '\n' | sort -u)
            ((COMP_CWORD > 1)) || words+=" run fuzz list devices report diff"
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _clcheck clcheck
