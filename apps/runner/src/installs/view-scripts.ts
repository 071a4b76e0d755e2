// These scripts run in the sandbox, since a job may have left a link anywhere in its folders. The
// first argument is the install's result, and each path is one in it, such as "home/.npm".

/** `copy` prints where it has written. */
const LOCATE = `
result=$1; shift
locate() {
  from=$result/$1
  case $1 in home/*) to=$HOME/\${1#*/} ;; *) to=./\${1#*/} ;; esac
}
copy() { cp -aT --reflink=auto --remove-destination -- "$from" "$to"; echo "$to"; }
`;

/**
 * Writes the folders that can be overlays to a list, and copies the rest. In the checkout, only a
 * folder that the repository ignores can be one. A tracked file always stays.
 */
export const PLACE = `${LOCATE}
list=$1; shift
: >"$list"
tracked() { [ -n "$(git --literal-pathspecs -c core.fsmonitor= ls-files -- "$to" | head -1)" ]; }
ignored() { git -c core.fsmonitor= -c core.excludesFile=/dev/null check-ignore -q -- "$to"; }
place() {
  locate "$1"
  if [ -L "$from" ] || [ ! -d "$from" ]; then
    case $1 in workspace/*) ! tracked || return 0 ;; esac
    [ -d "$to" ] && [ ! -L "$to" ] || copy
  elif [ -L "$to" ] || ! mkdir -p -- "$to" 2>/dev/null; then
    return 0
  elif [ "\${1%%/*}" = home ] || ignored; then
    printf '%s\\0' "$1" >>"$list"
  elif tracked; then
    for each in "$from"/* "$from"/.[!.]* "$from"/..?*; do
      [ ! -e "$each" ] && [ ! -L "$each" ] || place "$1/\${each##*/}"
    done
  elif grep -qsx '\\*' "$from/.gitignore"; then
    printf '%s\\0' "$1" >>"$list"
  else
    copy
  fi
}
for path; do place "$path"; done
`;

/** Replaces folders with copies. Reviewers of one card share a HOME, so a copy there stays while it is current. */
export const COPY = `${LOCATE}
for path; do
  locate "$path"
  ! grep -qsxF -- "$result" "$to/.yardmaster-install" || continue
  chmod -R u+rwX -- "$to"
  rm -rf -- "$to"
  copy
  case $path in home/*) chmod u+w -- "$to"; printf '%s\\n' "$result" >"$to/.yardmaster-install" ;; esac
done
`;

/** Lists the files in these folders that git tracks, or no longer ignores. */
export const LIST_UNIGNORED = `
list=$2; shift 2
git --literal-pathspecs -c core.fsmonitor= ls-files -z -co --exclude-standard -- "$@" >"$list"
`;

/** Copies the listed files that are in the upper layer, and so were written by the job, into the checkout. */
export const COPY_DOWN = `
list=$2 checkout=$PWD
cd "$3"
xargs -0 sh -euc '
  for path; do
    [ ! -f "$path" ] && [ ! -L "$path" ] || cp -a --parents --remove-destination -- "$path" "$0"
  done' "$checkout" <"$list"
`;
