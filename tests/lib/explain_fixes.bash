# Asks about explain's first finding, and takes a command out of its fix, to try it on made-up files.

first_is() { expect ".findings[0].cause == \"$1\""; }
first_fix() { jq -r '.findings[0].fix | .summary, .commands[]' "$REPORT"; }
first_commands() { jq -r '.findings[0].fix.commands[]' "$REPORT"; }
fix_holds() { holds "$1" "$(first_fix)"; }
fix_lacks() { [[ $(first_fix) != *"$1"* ]] || wrong "'$1' is in: $(first_fix)"; }
commands_hold() { holds "$1" "$(first_commands)"; }
first_steps() { jq -r '.findings[0].otherwise[]' "$REPORT"; }
steps_hold() { holds "$1" "$(first_steps)"; }
steps_lack() { [[ $(first_steps) != *"$1"* ]] || wrong "'$1' is in: $(first_steps)"; }

# device NUMBER TARGET: llama.cpp's line about a GPU.
device() { echo "  Device $1: AMD Radeon Graphics, $2 (0x0), VMM: no, Wave Size: 32"; }

# stand_in PROGRAM SCRIPT: puts a made-up program into the folder bin.
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# Has the real apt take its settings, lists and state from this folder.
apt_of_this_folder() {
    command -v apt-get || skip "there is no apt"
    mkdir -p etc/apt/{preferences.d,apt.conf.d} lists/partial cache
    printf '%s "%s";\n' Dir::Etc "$PWD/etc/apt" Dir::State::lists "$PWD/lists" Dir::State::status "$PWD/status" \
        Dir::Cache "$PWD/cache" >apt.conf
    export APT_CONFIG=$PWD/apt.conf LC_ALL=C
}

# command_for LOG TEXT: the command of the first fix that holds the text, for the files in this folder.
command_for() {
    "$DOCTOR" explain --json <<<"$1" |
        jq -er --arg text "$2" 'first(.findings[0].fix.commands[] | select(contains($text)))' |
        sed "s|sudo ||g; s| /etc/| $PWD/etc/|g"
}
