# shellcheck shell=bash
# Follows the Dockerfile with no Docker engine: each FROM is a clean Debian root, whatever it names.
# It knows the instructions that the file uses, and refuses all others.
# shellcheck source=tests/install/roots.sh
source "$(dirname "${BASH_SOURCE[0]}")/roots.sh"

# words_of TEXT: a JSON list of plain strings, as the words of a shell command.
words_of() { sed -E 's/^[^[]*\[//; s/\]$//; s/", "/" "/g' <<<"$1"; }

# copy_to ROOT SOURCE... FOLDER
copy_to() {
  local sources
  if [[ $2 == . ]]; then
    clone_into "$1$3"
  else
    [[ $2 == --from=* ]] || fail "COPY $2 is not understood"
    mapfile -t sources < <(compgen -G "$roots/stage-${2#--from=}$3")
    cp "${sources[@]}" "$1$4"
  fi
}

# Leaves the last stage in the root $image, and its settings in image_*.
# shellcheck disable=SC2034
build_image() {
  local instruction rest words setup
  # Without -r, read joins the lines that end in a backslash.
  # shellcheck disable=SC2162
  while read -u 3 instruction rest; do
    [[ -n $instruction && $instruction != '#'* ]] || continue
    echo "== $instruction $rest"
    read -ra words <<<"$rest"
    case $instruction in
      FROM)
        image=$roots/stage-${words[2]:-last} image_user=root image_folder=/ setup=""
        new_root "$image"
        ;;
      ARG) setup+="export $rest; " ;;
      COPY) copy_to "$image" "${words[@]}" ;;
      RUN) user=$image_user in_root "$image" "${setup}cd $image_folder; $rest" ;;
      USER) image_user=$rest ;;
      WORKDIR) image_folder=$rest ;;
      EXPOSE) image_port=$rest ;;
      HEALTHCHECK) image_health_check=$(words_of "$rest") ;;
      ENTRYPOINT) image_entry_point=$(words_of "$rest") ;;
      CMD) image_arguments=$(words_of "$rest") ;;
      *) fail "$instruction is not understood" ;;
    esac
  done 3< <(git -c safe.directory='*' -C "$root" show HEAD:Dockerfile)
}
