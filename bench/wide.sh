# shellcheck shell=bash
# The sections of scripts/bench that time every feature, on scenes made from the seed.

BALL='balls: [{count: 1, speed: 1}]'
ENDLESS="time: 1e9, $BALL"
OCTAGON="room: {regular: 8, spin: 0.5}, stiffness: 100, $BALL"
SINAI="room: {box: [1, 1]}, obstacles: [{circle: 0.25}], $BALL"
RUN=(carom run scene.yaml)
API=(bench_library run scene.yaml 0.2)

table_heading() {
    heading "$1"
    printf '%-38s%8s %7s %7s %8s %11s %-10s %s\n' '' size 'CPU s' 'wall s' 'peak MB' 'ns for a' \
        '' 'growth of that, of memory'
}

# A smooth room that is not convex, as a table of $1 vertices.
wavy_table() {
    awk -v count="$1" -v seed="$SEED" 'BEGIN {
        srand(seed); lobes = 3 + int(4 * rand()); phase = 6 * rand()
        for (i = 0; i < count; i++) {
            angle = 8 * atan2(1, 1) * i / count
            radius = 1 + 0.3 * sin(lobes * angle + phase) + rand() / count
            printf "%.17g,%.17g\n", radius * cos(angle), radius * sin(angle)
        }
    }' >wavy.csv
}

# The cost of one unit in ns. The C API's driver reports its own time, without loading, and its own
# counts; a command's summary has counts under plural names; otherwise the size is the count.
unit_cost() {
    if [[ $1 == bench_library ]]; then
        field "1e9 * .seconds / ([.[\"$2\"], 1] | max)"
    elif [[ $2 == bounce && $(head -c 1 out) == '{' ]]; then
        field "1e9 * $CPU / .bounces"
    else
        calc %g "1e9 * $CPU / $3"
    fi
}

# row LABEL SIZES UNIT SCENE COMMAND...: a line for each size, which stands wherever @ does.
row() {
    local label=$1 unit=$3 template=$4 command=("${@:5}") series size cost last_cost='' last_peak
    read -ra series <<<"$2"
    $QUICK && series=("${series[@]:0:2}")
    for size in "${series[@]}"; do
        scene "${template//@/$size}"
        [[ $template != *wavy.csv* ]] || wavy_table "$size"
        printf '%-38s%8s ' "$label" "$size"
        measure "${command[@]//@/$size}" || return 0
        cost=$(unit_cost "$5" "$unit" "$size")
        printf '%7.3f %7.3f %8.1f %11.1f %-10s' "$CPU" "$ELAPSED" "$PEAK" "$cost" "$unit"
        if [[ -n $last_cost ]]; then
            printf ' %sx, %sx' "$(calc %.2f "$cost / $last_cost")" "$(calc %.2f "$PEAK / $last_peak")"
        fi
        echo
        label='' last_cost=$cost last_peak=$PEAK
    done
}

# lattice SHAPE [X]: a room with @ copies of the shape, the first of them at X.
lattice() {
    local side='rint(sqrt(@))'
    echo "room: {box: [$side, $side], center: [$side/2, $side/2]}," \
        "obstacles: [{$1, center: [${2:-0.5}, 0.5]," \
        "repeat: {columns: $side, rows: $side, step: [1, 1]}}]"
}

section_loading() {
    local brief="time: 1e-3, $BALL" sizes='1000 10000 100000'
    table_heading 'Start-up and loading (command line)'
    row 'carom --version' 1 start "$brief" carom --version
    row 'a small scene' 1 start "$OCTAGON, time: 1" "${RUN[@]}"
    row 'regular room' "$sizes" edge "$brief, room: {regular: @}" "${RUN[@]}"
    row 'vertex table' "$sizes" edge "$brief, room: {file: wavy.csv}" "${RUN[@]}"
    row 'vertex table, soft' "$sizes" edge "$brief, room: {file: wavy.csv}, stiffness: 1e4" "${RUN[@]}"
    row 'random room' "$sizes" edge "$brief, room: {random: @}" "${RUN[@]}"
    row lattice "$sizes" obstacle "$brief, $(lattice 'circle: 0.3')" "${RUN[@]}"
    row 'scattered discs' '10000 100000 1000000' disc "time: 1e-3, $(gas @)" "${RUN[@]}"
}

section_rooms() {
    local hard="$ENDLESS, stiffness: hard" soft="$ENDLESS, stiffness: 1e4"
    local many='10 100 1000 10000 100000'
    table_heading 'Rooms by their number of edges or obstacles (C API)'
    row 'convex mirrors' "3 $many" bounce "$hard, room: {regular: @}" "${API[@]}"
    row 'wavy mirrors' "$many" bounce "$hard, room: {file: wavy.csv}" "${API[@]}"
    row 'random mirrors' "$many" bounce "$hard, room: {random: @}" "${API[@]}"
    row 'convex soft' '3 10 100 1000 10000' crossing "$soft, room: {regular: @}" "${API[@]}"
    row 'wavy soft' '10 100 1000 10000' crossing "$soft, room: {file: wavy.csv}" "${API[@]}"
    row 'random soft' '10 100 1000' crossing "$soft, room: {random: @}" "${API[@]}"
    row 'arcs: stadium' 4 bounce \
        "$hard, room: {vertices: [[-1, -1], [1, -1, 1], [1, 1], [-1, 1, 1]]}" "${API[@]}"
    row 'soft circle' 1 crossing "$soft, room: {circle: 1}" "${API[@]}"
    row 'mirror discs as obstacles' "$many" bounce "$hard, $(lattice 'circle: 0.3')" "${API[@]}"
    row 'soft triangles as obstacles' '10 100 1000' crossing \
        "$soft, $(lattice 'regular: 3, radius: 0.3')" "${API[@]}"
    row 'length of a run (command line)' '1000000 10000000' bounce \
        "$soft, room: {regular: 3}" "${RUN[@]}" --bounces @
    row 'point balls in one room' '10 100 1000 10000' bounce \
        'time: 1e9, stiffness: hard, room: {regular: 8}, balls: [{count: @, speed: 1}]' "${API[@]}"
}

section_motion() {
    local wall unit common motion sizes
    table_heading 'Motion and gravity, by the number of edges (C API)'
    for wall in 'soft:100:crossing:8 80' 'mirrors:hard:bounce:10 100 10000'; do
        IFS=: read -r wall common unit sizes <<<"$wall"
        common="time: 1e5, $BALL, stiffness: $common"
        for motion in 'spin: 0.5' 'shrink: 5e-6' 'angle: sin(t)/2' 'scale: 1 + sin(2*t)/10'; do
            row "$wall, $motion" "$sizes" "$unit" "$common, room: {regular: @, $motion}" "${API[@]}"
        done
        row "$wall, a vertex by formula" 3 "$unit" \
            "$common, room: {vertices: [[-1, 0], [1, 0], [0, 1.5 + sin(t)/4]]}" "${API[@]}"
        row "$wall, wavy and spinning" '20 200' "$unit" \
            "$common, room: {file: wavy.csv, spin: 0.5}" "${API[@]}"
        row "$wall, the caller's function" '8 80' "$unit" "$common, room: {regular: @}" \
            bench_library rock scene.yaml 0.2
        row "$wall, gravity" "$sizes" "$unit" \
            "$common, gravity: [0, -1], room: {regular: @}" "${API[@]}"
    done
    common="time: 1e5, $BALL, stiffness: hard"
    row 'lattice that drifts and spins' '100 10000' bounce \
        "$common, $(lattice 'regular: 3, radius: 0.3, spin: 0.5' '0.5 + t/1e6')" "${API[@]}"
    row 'lattice with a moving vertex' '100 10000' bounce \
        "$common, $(lattice 'vertices: [[-0.3, -0.2], [0.3, -0.2], [0, 0.3 + sin(t)/10]]')" "${API[@]}"
}

section_steppers() {
    local solver
    table_heading 'Solvers in the octagon (C API)'
    for solver in rk8pd rkf45 rkck rk4 rk2 msadams exact; do
        row "$solver, still" 8 crossing \
            "$ENDLESS, stiffness: 100, solver: $solver, room: {regular: 8}" "${API[@]}"
        row "$solver, spinning" 8 crossing "time: 1e9, solver: $solver, $OCTAGON" "${API[@]}"
    done
    row 'advance by 0.01 and read a ball' 8 call "time: 1e9, $OCTAGON" \
        bench_library step scene.yaml 0.2
    row 'observe events and flights' 8 crossing "time: 1e9, $OCTAGON" \
        bench_library observe scene.yaml 0.2
}

# A board as wide as @ balls need, with no funnel.
SETTLING_PILE='time: 10, gravity: [0, -1000], restitution: 0.5, room: {box: [13*sqrt(@), 20*sqrt(@)]},
    balls: [{count: @, radius: 5, speed: 0}]'
WIDE_BOARD='time: 2, gravity: [0, -1000], restitution: 0.5,
    room: {box: [1.2*@, 800], center: [0.6*@, 400]},
    obstacles: [{circle: 5, center: [40, 340],
                 repeat: {columns: 3*@/100 - 1, rows: 4, step: [40, 35], stagger: true}}],
    compartments: {from: 0, to: 1.2*@, count: 3*@/100, floor: 0, height: 300},
    balls: [{count: @, radius: 5, speed: 0, region: [[10, 480], [1.2*@ - 10, 790]]}]'

# Half of the discs, which fly off to the right (1) or the left (-1).
cloud() {
    echo "{count: @/2, radius: 0.3, velocity: [100*$1, 0]," \
        "region: [[($1 - 0.5)*sqrt(@), 0], [($1 + 0.5)*sqrt(@), sqrt(@)]]}"
}

section_crowds() {
    local drum='time: 1e9, room: {regular: 8, radius: 2*sqrt(@), spin: 0.3/sqrt(@)}'
    table_heading 'Discs and boards'
    row gas '2 10 100 1000 10000 100000 1000000' collision "time: 1e9, $(gas @)" \
        bench_library run scene.yaml 0.5
    row 'gas under gravity' '100 1000 10000' collision \
        "time: 1e9, gravity: [0, -0.01], $(gas @)" "${API[@]}"
    row 'inelastic gas' '100 1000 10000' collision "time: 1e4, restitution: 0.9, $(gas @)" "${API[@]}"
    row 'two clouds that part' '100 10000' disc "time: 1e4, balls: [$(cloud 1), $(cloud -1)]" "${RUN[@]}"
    row 'gas in soft walls' '100 1000 10000' collision "time: 1e9, stiffness: 100, $(gas @)" "${API[@]}"
    row 'mixed sizes in a spinning drum' '100 1000 10000' collision \
        "$drum, balls: [{count: @, radius: [0.3, 1.2], speed: 1}]" "${API[@]}"
    row board '1000 10000 100000' ball-step "$WIDE_BOARD" \
        bench_library run scene.yaml "$PATIENCE"
    row 'a pile that settles' '1000 10000' disc "$SETTLING_PILE" "${RUN[@]}"
}

section_studies() {
    local ensemble=(carom ensemble scene.yaml --count @ --json) sinai="time: 200, $SINAI"
    local sizes='200 2000' cores
    cores=$(nproc)
    table_heading 'Studies (command line)'
    row 'compare with the still room' '100 1000' 'unit time' "time: @, $OCTAGON" \
        carom compare scene.yaml -o compare.png
    row explore '10 100' room '' carom explore --count @ --seed "$SEED" -o explore.png
    row 'ensemble, one thread' '10000 100000' bounce "$sinai" "${ensemble[@]}" --threads 1
    row "ensemble, $cores threads" '10000 100000' bounce "$sinai" "${ensemble[@]}"
    if installed mpirun && [[ $(ldd "$TOP/build/carom") == *libmpi* ]]; then
        local mpirun=(mpirun --oversubscribe -n "$cores")
        ((EUID != 0)) || mpirun+=(--allow-run-as-root)
        row "ensemble, $cores ranks" '10000 100000' bounce "$sinai" \
            "${mpirun[@]}" "${ensemble[@]}" --threads 1
    else
        echo 'ensemble on ranks: skipped: built without MPI'
    fi
    row 'ensemble, short runs' '100000 1000000' member "time: 1, $SINAI" "${ensemble[@]}"
    row '  Lyapunov, Sinai' '2000 20000' bounce "$sinai" "${ensemble[@]}" --lyapunov
    row '  spinning and soft' "$sizes" bounce "time: 200, $OCTAGON" "${ensemble[@]}"
    row '  Lyapunov, spinning and soft' "$sizes" bounce "time: 200, $OCTAGON" \
        "${ensemble[@]}" --lyapunov
    row '  random mirrors' "$sizes" bounce "time: 200, stiffness: hard, room: {random: 12}" \
        "${ensemble[@]}"
    row '  random soft' "$sizes" bounce "time: 50, stiffness: 100, room: {random: 12}" "${ensemble[@]}"
    row '  breathing mirrors' "$sizes" bounce \
        "time: 200, stiffness: hard, room: {regular: 5, scale: 1 + sin(2*t)/10}" "${ensemble[@]}"
    row '  with a section' '2000 20000' bounce "$sinai" "${ensemble[@]}" --section section.png
    row '  with a density map' '2000 20000' bounce "$sinai" "${ensemble[@]}" --density density.png
}

section_lanes() {
    local lanes ensemble
    table_heading 'Vector lanes, one thread (command line)'
    for lanes in off baseline avx2 avx512; do
        if [[ $lanes == avx* ]] && ! grep -q "$lanes" /proc/cpuinfo; then
            echo "$lanes: skipped: the processor lacks it"
            continue
        fi
        ensemble=(carom ensemble scene.yaml --count @ --threads 1 --lanes "$lanes" --json)
        row "$lanes, Sinai" 2048 bounce "time: 1000, $SINAI" "${ensemble[@]}"
        row "$lanes, soft triangle" 2048 bounce \
            'time: 1000, stiffness: 100, room: {regular: 3}' "${ensemble[@]}"
        row "$lanes, spinning octagon" 256 bounce "time: 1000, $OCTAGON" "${ensemble[@]}"
    done
}

section_text() {
    local sizes='100000 1000000'
    table_heading 'Text (command line); the aim is 1000 ns for a row'
    row trajectory "$sizes" row "time: @/100, $OCTAGON" "${RUN[@]}" --every 0.01 -o rows.csv
    row events "$sizes" row "time: 1e9, $SINAI" "${RUN[@]}" --bounces @ --events rows.csv
    row section "$sizes" row "time: 1e9, $SINAI" "${RUN[@]}" --bounces @ --section rows.csv
    row members "$sizes" row "time: 1, $SINAI" carom ensemble scene.yaml --count @ -o rows.csv
    row 'JSON summary' '10000 100000' disc "time: 1e-3, $(gas @)" "${RUN[@]}" --json
    rm -f rows.csv
}

section_pictures() {
    local format
    table_heading 'Pictures and films, by the length of the run (command line)'
    row png '10 100 1000 10000 100000' 'unit time' "time: @, $OCTAGON" "${RUN[@]}" -o picture.png
    for format in svg pdf gp gif mp4; do
        if [[ $format == mp4 ]] && ! installed ffmpeg; then
            echo 'mp4: skipped: ffmpeg is not installed'
            continue
        fi
        row $format '60 600' 'unit time' "time: @, $OCTAGON" "${RUN[@]}" -o picture.$format
    done
    row 'png, by edges' '1000 10000 100000' edge "time: 60, $BALL, room: {file: wavy.csv}" \
        "${RUN[@]}" -o picture.png
    row 'png, by discs' '100 1000 10000' disc "time: 10, $(gas @)" "${RUN[@]}" -o picture.png
    row 'gif of a board' 1000 ball "$WIDE_BOARD" "${RUN[@]}" -o picture.gif
}
