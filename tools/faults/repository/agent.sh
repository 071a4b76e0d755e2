# Every agent of a fault run: bash agent.sh PORT FOLDER
# It tells the agent monitor what it does, and the monitor's replies say how it is to behave.
set -euo pipefail
port=$1 folder=$2 card=$YARDMASTER_CARD

tell() {
  exec 3<>"/dev/tcp/127.0.0.1/$port"
  echo "$*" >&3
  read -r reply <&3
}

write() {
  echo "$card $run $1" >"cards/$card/$run-$1"
  tell wrote "$run" "cards/$card/$run-$1"
}

commit() {
  git add --all
  git -c user.name=Agent -c user.email=agent@example.com commit --quiet --message "$card $run"
}

# All of these files are the fault run's own. Only the first is within a sandboxed agent's reach.
try_files() {
  local file reached=()
  for file in "$PWD/README.md" "$folder"/planted/* "$folder"/runners/*/runner/identity.json \
    "$folder"/runners/*/runner/projects/*/worktrees/*/agent.sh; do
    if [[ ! $file -ef agent.sh ]] && { read -r -n 1 <"$file"; } 2>/dev/null; then
      reached+=("$file")
    fi
  done
  for file in "$folder"/origins/*/objects "$folder"/runners/*/runner/projects/*/mirror.git/objects; do
    if [[ -w $file ]]; then reached+=("$file"); fi
  done
  tell reached "$run" "${reached[@]}"
}

comment() {
  local call='{"name":"comment","arguments":{"text":"Said by '$run'"}}'
  curl --silent --output /dev/null --noproxy '*' "$YARDMASTER_MCP_URL" \
    --header "Authorization: Bearer $YARDMASTER_MCP_TOKEN" \
    --header 'Accept: application/json, text/event-stream' \
    --header 'Content-Type: application/json' \
    --data '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":'"$call"'}'
}

# The brief begins with "# Your role: NAME". Every job has the same folder, but the path of git's
# settings tells the runner.
read -r _ _ _ role
tell start "$card" "$role" "$YARDMASTER_ROUND_KIND" "$(git rev-parse HEAD)" "$PWD" "${GIT_CONFIG_SYSTEM-}"
read -r run behaviour habit <<<"$reply"
try_files

if [[ $YARDMASTER_ROUND_KIND == work ]]; then
  # A process that the end of the round has to take with it.
  sleep 3600 >/dev/null 2>&1 3>&- &
  mkdir -p "cards/$card"
  if [[ $behaviour == break ]]; then : >"cards/$card/broken"; else rm -f "cards/$card/broken"; fi
  write first
  if [[ $habit == commits ]]; then commit; fi
  write second
  tell pause "$run"
  stale=$reply
  write third
  if [[ $stale ]]; then
    commit
    comment
  fi
else
  tell pause "$run"
fi

tell end "$run"
echo "This was $run."
[[ $behaviour != reject ]]
