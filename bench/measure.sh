# shellcheck shell=bash
# Timing one command, for scripts/bench.

PATIENCE=60 # seconds, after which a command counts as failed
FAILURES=0

# calc FORMAT EXPRESSION
calc() {
    awk "BEGIN { printf \"$1\", ($2) }"
}

# Runs a command with its standard output in the file `out`. Sets ELAPSED and CPU in seconds, child
# processes included, and PEAK, the memory of the largest process in MB.
# shellcheck disable=SC2034 # the callers read them
measure() {
    local TIMEFORMAT='%3R %3U %3S' user system status=0
    { time timeout "$PATIENCE" time -f %M -o peak "$@" >out 2>err; } 2>clock || status=$?
    if ((status != 0)); then
        ((status == 124)) && echo "not done in $PATIENCE s" >err
        echo "FAILED: $* ($(head -n 1 err))"
        FAILURES=$((FAILURES + 1))
        return 1
    fi
    read -r ELAPSED user system <clock
    CPU=$(calc %g "$user + $system")
    PEAK=$(calc %.1f "$(<peak) / 1024")
}

# Measures three times (once if quick), and keeps the run that took the least CPU time,
# with the least wall time of any.
measure_best() {
    local best='' tries=3 quickest=$PATIENCE
    $QUICK && tries=1
    while ((tries-- > 0)); do
        measure "$@" || return
        quickest=$(calc %g "$ELAPSED < $quickest ? $ELAPSED : $quickest")
        if [[ -z $best || $(calc %d "$CPU < $best") == 1 ]]; then
            best=$CPU
            mv out best
        fi
    done
    CPU=$best ELAPSED=$quickest
    mv best out
}

# A value from the JSON in `out`. Chipmunk prints a banner before it.
field() {
    sed -n '/^{/,$p' out | jq -r "$1"
}

installed() {
    command -v "$1" >/dev/null
}

heading() {
    printf '\n== %s\n' "$*"
}

outcome() {
    calc %s "($1) ? \"met\" : \"MISSED\""
}

# goal LABEL VALUE RELATION TARGET
goal() {
    printf '%-62s%8s (target %s %s: %s)\n' "$1" "$(calc %.3g "$2")" "$3" "$4" "$(outcome "$2 $3 $4")"
}

# scene KEY_VALUE_PAIRS: writes scene.yaml.
scene() {
    echo "{seed: $SEED, $1}" >scene.yaml
}

# gas COUNT [ROOM_KEYS]: equal discs at 30% packing.
gas() {
    echo "room: {box: [sqrt($1*pi/0.3), sqrt($1*pi/0.3)], ${2:-}}," \
        "balls: [{count: $1, radius: 1, speed: 1}]"
}
