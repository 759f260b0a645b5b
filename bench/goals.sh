# shellcheck shell=bash
# The section of scripts/bench for the targets that have no peer.

# mirror_growth LABEL SCENE: the cost of a bounce where @ is 10,000, over that where it is 10.
mirror_growth() {
    local size costs=()
    for size in 10 10000; do
        scene "$ENDLESS, stiffness: hard, ${2//@/$size}"
        measure_best "${API[@]}" || return 0
        costs+=("$(field '.seconds / .bounce')")
    done
    goal "$1" "${costs[1]} / ${costs[0]}" '<=' 5
}

two_thread_speedup() {
    local one_thread ensemble=(carom ensemble scene.yaml --count 100000 --threads)
    scene "time: 1000, $SINAI"
    measure_best "${ensemble[@]}" 1 || return 0
    one_thread=$ELAPSED
    measure_best "${ensemble[@]}" 2 || return 0
    goal 'speed-up of an ensemble on two threads' "$one_thread / $ELAPSED" '>=' 1.9
}

section_goals() {
    heading 'Other targets; those in wall time need an idle machine'
    measure_best carom map sinai --time 5 --x balls.0.position.0=-0.49:-0.26:1000 \
        --y balls.0.position.1=-0.49:0.49:1000 --measure bounces --threads 1 &&
        goal 'wall seconds for a map of a million short runs' "$ELAPSED" '<' 2
    measure_best carom run triangle -o picture.png &&
        goal 'wall seconds for a picture of the triangle' "$ELAPSED" '<' 0.3
    installed ffmpeg && measure_best carom run rotating-octagon --length 10 -o picture.mp4 &&
        goal 'wall seconds for a 10-second film of the octagon' "$ELAPSED" '<' 3
    measure carom run triangle --bounces 10000000 &&
        goal 'MB for 10 million bounces' "$PEAK" '<' 20
    scene "time: 1, $(gas 1000000)"
    measure "${RUN[@]}" && goal 'bytes for each of a million discs' "$PEAK * 1.048576" '<=' 500
    measure_best carom run triangle --time 1e4 --every 0.01 -o rows.csv &&
        goal 'million rows of CSV a CPU second' "1 / $CPU" '>=' 1
    rm -f rows.csv
    mirror_growth 'cost of a bounce among 10,000 edges, over that among 10' 'room: {regular: @}'
    mirror_growth '  in a random room' 'room: {random: @}'
    mirror_growth '  among obstacles' "$(lattice 'circle: 0.3')"
    two_thread_speedup
}
