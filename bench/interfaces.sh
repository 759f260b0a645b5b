# shellcheck shell=bash
# The sections of scripts/bench that make the same call in C, on the command line, in Python and in
# the page.

PYTHON_CALL=(env PYTHONPATH="$PWD/build/site" OPENBLAS_NUM_THREADS=1 "$PYTHON" "$PWD/bench/call.py")
PAGE_CALL=(node --import "$PWD/web/node_modules/tsx/dist/loader.mjs" "$PWD/web/bench/call.ts")

section_page() {
    heading "The browser page"
    install_packages chromium
    "$TOP/scripts/web" >&2
    npm --prefix "$TOP/web" --silent run bench || FAILURES=$((FAILURES + 1))
}

# python_over_c LABEL TIME COMMAND VALUE
python_over_c() {
    local in_c
    carom examples stadium | sed "s/^time:.*/time: $2/" >scene.yaml
    measure_best bench_call "$3" scene.yaml "$4" || return 0
    in_c=$(<out)
    measure_best "${PYTHON_CALL[@]}" "$3" scene.yaml "$4" || return 0
    goal "$1, over the C call" "$(<out) / $in_c" '<' 1.1
}

section_python() {
    heading "Python, on one thread"
    (cd "$TOP" && build_python >&2)
    python_over_c 'a long run' 2e7 run 2e4
    python_over_c 'a million members with their table' 100 ensemble 1e6
    python_over_c '10 million samples' 1e6 run 0.1
    measure_best "${PYTHON_CALL[@]}" || return 0
    goal 'us for a ten-bounce run of a new dict, with its summary' "1e6 * $(<out)" '<' 300
}

# cell COMMAND...: its CPU time in ms, and its peak memory. A driver reports the time of its call.
cell() {
    measure_best "$@" || return 0
    [[ $1 == carom ]] || CPU=$(<out)
    printf '%9.1f %4.0f' "$(calc %g "1e3 * $CPU")" "$PEAK"
}

# A drawing of a room with $1 by $1 rounded obstacles of Bezier curves.
drawing() {
    awk -v side="$1" -v seed="$SEED" 'BEGIN {
        srand(seed); printf "<svg><rect width=\"%d\" height=\"%d\" rx=\"0.2\"/>\n", side, side
        for (i = 0; i < side * side; i++)
            printf "<path d=\"M%g %g q.2 -%g .4 0 q-.2 %g -.4 0z\"/>\n", i % side + 0.3,
                int(i / side) + 0.5, 0.2 + rand() / 2, 0.2 + rand() / 2
        print "</svg>"
    }' >drawing.svg
}

# feature LABEL SIZES SCENE [COMMAND VALUE OPTION...]: a line for each size, which stands wherever @
# does. VALUE is for the drivers, and the options say the same on the command line.
feature() {
    local label=$1 command=${4:-run} value=${5:-1e9} options=("${@:6}") size
    for size in $2; do
        scene "${3//@/$size}"
        drawing "$([[ $3 == *drawing.svg* ]] && calc %d "sqrt($size)" || echo 1)"
        printf '%-34s%8s' "$label" "$size"
        cell bench_call "$command" scene.yaml "${value//@/$size}"
        cell carom "$command" scene.yaml "${options[@]//@/$size}" --threads 1
        cell "${PYTHON_CALL[@]}" "$command" scene.yaml "${value//@/$size}"
        [[ $command != run ]] || cell "${PAGE_CALL[@]}" scene.yaml drawing.svg
        echo
        label=
    done
}

section_features() {
    local lobes="$((3 + SEED % 4))" door='edges: {right: {surface: absorb}}'
    (cd "$TOP" && build_python >&2 && scripts/web >&2)
    heading 'Each feature through each interface: CPU ms and peak MB, on one thread'
    printf '%-34s%8s%14s%14s%14s%14s\n' '' size C 'command line' Python page
    feature 'a polar curve, by time' '1e5 1e6' "time: @, $BALL, room: {polar: 1 + cos($lobes*u)/5}"
    feature 'a curve that deforms' '1e3 1e4' \
        "time: @, $BALL, room: {polar: 1 + cos($lobes*u - t/9)/9}"
    feature 'a drawing, by obstacles' '1024 10000' "time: 100, $BALL, room: {file: drawing.svg}"
    feature 'glass and rough walls, by time' '1e5 1e6' "time: @, $BALL,
        room: {random: 7, surface: diffuse}, obstacles: [{circle: 0.1, index: 1.5, fresnel: true}]"
    feature 'a periodic gas, by discs' '1000 10000' "time: 100, $(gas @ 'surface: periodic')"
    feature 'a magnetic field, by time' '1e5 1e6' \
        "time: @, $BALL, magnetic: $lobes/5, stiffness: hard, room: {random: 7}"
    feature 'a potential, by time' '1e4 1e5' \
        "time: @, $BALL, potential: x^4/$lobes + y^2, stiffness: hard, room: {random: 7}"
    feature 'rocking mirrors, by time' '1e4 1e5' \
        "time: @, $BALL, stiffness: hard, room: {random: 7, angle: sin(t/$lobes)/20}"
    feature 'breathing soft walls, by time' '1e4 1e5' \
        "time: @, $BALL, stiffness: 100, room: {regular: $lobes, scale: 1 + sin(t)/100}"
    feature 'a map, by cells' '1e5 1e6' "time: 10, room: {box: [1, 1], $door},
        obstacles: [{circle: $lobes/20}], balls: [{position: [-0.4, 0.4], direction: 0}]" \
        map balls.0.direction=0:6:@ --x balls.0.direction=0:6:@ --measure balls.0.x
    feature 'orbits, by bounces' '3 6' "$BALL, room: {polar: 1 + cos($lobes*u)/20}" \
        orbits @ --bounces @
}
