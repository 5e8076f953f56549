# shellcheck shell=bash
# Completes `tickwood` from its own help, so that no list here can go stale.

_tickwood() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} help words
  if ((COMP_CWORD > 1)); then
    help=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null)
  else
    help=$("${COMP_WORDS[0]}" --help 2>/dev/null)
  fi

  if [[ $current == -* ]]; then
    words=$(sed -En 's/^ +(-[a-z], *)?(--[a-z-]+).*/\2/p' <<<"$help")
  elif ((COMP_CWORD == 1)); then
    words=$(sed -En '/^Subcommands:/I,/^$/s/^  ([a-z]+) .*/\1/p' <<<"$help")
  elif [[ $previous =~ ^-[a-z-]+$ ]]; then
    words=$(sed -En "/^ +(-[a-z], *)?${previous}[ ,]/s/.*\{([a-z0-9,]+)\}.*/\1/p" <<<"$help")
  fi
  # Without a match, the shell completes a file's name.
  # shellcheck disable=SC2207 # zsh has no mapfile, and the words have no spaces.
  COMPREPLY=($(compgen -W "${words//,/ }" -- "$current"))
}

complete -o default -F _tickwood tickwood
