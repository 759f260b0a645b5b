# shellcheck shell=bash
# The sections of scripts/bench that hold Carom against its peers and its targets.

SOFT_CASES=$PWD/tests/cases/soft-walls
BOARD=$PWD/tests/cases/galton/board.yaml
RAY='balls: [{position: [0.3, 0.15], velocity: [cos(1), sin(1)]}]'

# verdict RATIO TARGET
verdict() {
    printf '%sx (target %sx: %s)' "$(calc %.2f "$1")" "$2" "$(outcome "$1 >= $2")"
}

# How far the state at t = 10 in `out` is from the room's 40-digit reference, if it has one.
error_at_ten() {
    [[ -f $SOFT_CASES/$1.yaml ]] || { printf %s - && return; }
    awk 'function abs(a) { return a < 0 ? -a : a }
        $3 == "state" { for (i = 5; i <= 8; i++) reference[i] = $i }
        $1 == 10 { for (i = 5; i <= 8; i++) if (abs($i - reference[i]) > worst)
                       worst = abs($i - reference[i]) }
        END { printf "%.0e", worst }' "$SOFT_CASES/$1.yaml" out
}

# soft_row LABEL DRIVER ROOM TIME [SETTING]: starts a line, and sets NS unless it is skipped.
soft_row() {
    local seconds crossings drift
    NS=''
    printf '%-24s' "$1"
    installed "$2" || { printf 'skipped: not installed' && return; }
    measure_best "${@:2}" || return 0
    read -r _ seconds crossings drift _ < <(tail -n 1 out)
    NS=$(calc %g "1e9 * $seconds / $crossings")
    [[ $drift == nan ]] && drift=- || drift=$(calc %.0e "$drift")
    printf '%10.1f %9s %7s %9s  ' "$NS" "$drift" "$4" "$(error_at_ten "$3")"
}

# against PEER_NS PEER_NAME [TARGET]: ends a line with Carom's ratio, where both were measured.
against() {
    if [[ -z $NS || -z $1 ]]; then
        echo
    elif (($# == 3)); then
        echo "$(verdict "$1 / $NS" "$3") $2"
    else
        echo "$(calc %.1f "$1 / $NS")x $2"
    fi
}

# soft_room ROOM RUN_TARGET ENSEMBLE_TARGET MEMBERS ENSEMBLE_TIME
# The rooms that have a reference are also those that every solver takes.
soft_room() {
    local heyoka batch
    printf '\n%-24s%10s %9s %7s %9s\n' "$1" ns/crossing drift 'by t' 'error@10'
    soft_row heyoka bench_heyoka "$1" 20000 && heyoka=$NS && echo
    soft_row 'heyoka, batch of 8' bench_heyoka "$1" 5000 batch && batch=$NS && echo
    if [[ -f $SOFT_CASES/$1.yaml ]]; then
        soft_row 'GSL on the raw force' bench_plain_gsl "$1" 1000 && echo
        soft_row SUNDIALS bench_sundials "$1" 2000 && echo
        soft_row 'Carom, exact' bench_carom "$1" 20000 exact && against "$heyoka" heyoka
    fi
    soft_row 'Carom, default' bench_carom "$1" 20000 && against "$heyoka" heyoka "$2"
    bench_carom "$1" >scene.yaml
    measure_best carom ensemble scene.yaml --count "$4" --time "$5" --threads 1 --json || return 0
    NS=$(field "1e9 * $CPU / .crossings")
    printf '%-24s%10.1f %9.0e %7s %9s  ' 'Carom, ensemble' "$NS" "$(field .energy.drift)" "$5" -
    against "$batch" "heyoka's batch" "$3"
}

section_soft() {
    heading 'Soft walls: one thread, tolerance 1e-12, every solver in this run'
    echo 'drift is of E - wL, relative; error@10 is against a 40-digit solution at t = 10.'
    soft_room triangle 8 200 4096 5000
    soft_room octagon 14 250 4096 5000
    soft_room rotating-octagon 8 60 1024 5000
    soft_room rocking-octagon 5 30 1024 1000
    soft_room breathing-octagon 5 30 1024 1000
    soft_room magnetic-octagon 4 30 1024 1000
    soft_room springy-octagon 2 15 1024 1000
    soft_room quartic-octagon 1 6 1024 1000
}

# mirror_run LABEL PEER_NS
mirror_run() {
    measure_best bench_library run scene.yaml 5 || return 0
    NS=$(field '1e9 * .seconds / (.bounce + .crossing)')
    printf '%-28s%10.1f %9.0e %6s  ' "$1, run" "$NS" "$(field .drift)" "$2"
    against "$2" '' 2.5
}

# mirror_ensemble LABEL PEER_NS [OPTION]
mirror_ensemble() {
    measure_best carom ensemble scene.yaml --count 2048 --time 10000 --threads 1 --json "${@:3}" ||
        return 0
    NS=$(field "1e9 * $CPU / (.bounces + .crossings)")
    printf '%-28s%10.1f %9.0e %6s  ' "$1, ensemble" "$NS" "$(field .energy.drift)" "$2"
    against "$2" '' 15
}

# mirror_rows LABEL PEER_NS
mirror_rows() {
    mirror_run "$@"
    mirror_ensemble "$@"
}

# beside_ellipse LABEL SCENE ELLIPSE_NS
beside_ellipse() {
    scene "$2"
    measure_best bench_library run scene.yaml 1 || return 0
    goal "cost of a bounce on $1, over that on an ellipse" \
        "$(field '1e9 * .seconds / .bounce') / $3" '<=' 5
}

section_mirrors() {
    local mirrors="time: 2e6, stiffness: hard, solver: exact, $RAY"
    heading 'Mirrors: one thread'
    echo 'The peer is DynamicalBilliards.jl 4.1, NOT run here: its figures were recorded earlier on'
    echo 'an AMD EPYC with AVX-512, so the ratios hold only on such a machine.'
    printf '%-28s%10s %9s %6s\n' '' ns/bounce drift peer
    scene "$mirrors, room: {regular: 3, angle: pi/2}"
    mirror_rows triangle 37
    scene "$mirrors, room: {regular: 8}"
    mirror_rows octagon 57
    scene "$mirrors, room: {box: [1, 1]}, obstacles: [{circle: 0.25}]"
    mirror_rows Sinai 81
    mirror_ensemble 'Sinai, Lyapunov' 243 --lyapunov
    scene "$mirrors, magnetic: 2, room: {box: [1, 1]}, obstacles: [{circle: 0.25}]"
    mirror_rows 'magnetic Sinai' 233
    scene "$mirrors, room: {vertices: [[-0.5, -0.5], [0.5, -0.5, 1], [0.5, 0.5], [-0.5, 0.5, 1]]}"
    mirror_rows stadium 111
    scene "$mirrors, room: {vertices: [[-0.1, -1], [0.1, -1], [0.1, 0], [1, 0, 1], [-1, 0], [-0.1, 0]]}"
    mirror_rows mushroom 127
    scene "$mirrors, room: {box: [1, 1], surface: periodic}, obstacles: [{circle: 0.25}]"
    mirror_rows 'periodic Sinai' 113
    scene "$mirrors, room: {box: [1, 1]}, obstacles: [{ellipse: [0.3, 0.2]}]"
    mirror_rows 'square and ellipse' 100
    scene "$mirrors, room: {ellipse: [2, 1]}"
    mirror_ensemble ellipse 79
    mirror_run ellipse 79
    local ellipse_ns=$NS
    beside_ellipse 'a polar wall' "$mirrors, room: {polar: 1 + 0.3*cos(u)}" "$ellipse_ns"
    beside_ellipse 'a Bezier wall' \
        "$mirrors, room: {path: M 2 0 C 2 1.4 -2 1.4 -2 0 S 2 -1.4 2 0 Z}" "$ellipse_ns"
}

section_discs() {
    local count rate drift
    heading 'Discs at 30% packing: one thread'
    for count in 1000:2.5 100000:1.25; do
        scene "time: 1e9, $(gas "${count%:*}")"
        measure_best bench_library run scene.yaml 1 || continue
        rate=$(field '.collision / .seconds / 1e6')
        drift=$(calc %.0e "$(field .drift)")
        goal "million collisions a second, ${count%:*} discs (drift $drift)" \
            "$rate" '>=' "${count#*:}"
    done
}

board_row() {
    printf '%-40s%6.2f %7.1f%% %8d\n' "$1" "$(field .seconds)" "$(field '100 * .overlap')" \
        "$(field .binned)"
}

section_galton() {
    local chipmunk='' seconds
    heading 'Galton board: 1,000 balls for 30 s, one thread'
    printf '%-40s%6s %8s %8s\n' '' 'CPU s' overlap 'in bins'
    if ! installed bench_chipmunk; then
        echo 'Chipmunk: skipped: not installed'
    elif measure_best bench_chipmunk "$SEED"; then
        chipmunk=$(field .seconds)
        board_row 'Chipmunk, 240 Hz, 10 passes, sleeping'
    fi
    { cat "$BOARD" && echo "seed: $SEED"; } >scene.yaml
    measure_best bench_library run scene.yaml "$PATIENCE" || return 0
    seconds=$(field .seconds)
    board_row Carom
    [[ -z $chipmunk ]] || echo "$(verdict "$chipmunk / $seconds" 4.5) Chipmunk, in this run"
    echo "$(verdict "2.2 / $seconds" 3) Box2D 3.2, NOT run here: it took 2.2 s, with 4% overlap,"
    echo 'on an AMD EPYC with AVX-512.'
}

# curve NAME DRIVER ROOM TIME [SETTING]: adds a block to ROOM.dat, headed by the name.
curve() {
    if installed "$2" && measure "${@:2}"; then
        { echo "\"$1\"" && cat out && printf '\n\n'; } >>"$3.dat"
    fi
}

section_errors() {
    local room solver
    heading 'Error against time'
    for room in triangle rotating-octagon; do
        : >$room.dat
        for solver in rk8pd exact rkf45 rkck rk4 msadams; do
            curve "Carom, $solver" bench_carom $room 10000 $solver
        done
        curve 'Carom, rk2' bench_carom $room 100 rk2
        curve heyoka bench_heyoka $room 10000
        curve SUNDIALS bench_sundials $room 10000
        # Some time after this, its steps shrink to nothing and it gives up.
        curve 'GSL on the raw force' bench_plain_gsl $room 1000
    done
    gnuplot -e "curves = $(grep -c '^"' $room.dat)" "$TOP/bench/errors.gp" >errors.png
    echo 'Drawn in build/bench/results/errors.png'
}
