#!/bin/bash
# Builds the Dockerfile and runs the image, with no Docker engine and no image registry.
# Needs root, buildah, debootstrap and iproute2. Takes a few minutes.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export BUILDAH_ISOLATION=chroot
buildah=(buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs)
certificates=/etc/ssl/certs/ca-certificates.crt

echo "== A stand-in for python:slim"
debootstrap --variant=minbase --include=ca-certificates,python3,python3-venv \
    bookworm "$work/rootfs" > "$work/debootstrap.log"
base=$("${buildah[@]}" from scratch)
"${buildah[@]}" add --quiet "$base" "$work/rootfs" /
# pip then trusts what this machine trusts, which matters behind a proxy that opens TLS.
"${buildah[@]}" copy --quiet "$base" $certificates $certificates
"${buildah[@]}" config --env PIP_CERT=$certificates --env PATH=/usr/sbin:/usr/bin:/sbin:/bin "$base"
"${buildah[@]}" commit --quiet --rm "$base" localhost/base

echo "== The image"
"${buildah[@]}" build --pull-never --format docker --build-arg BASE=localhost/base -t localhost/druide .
container=$("${buildah[@]}" from --pull-never localhost/druide)

echo "== Running it, with loopback as its only network"
cat > "$work/inside.sh" <<'INSIDE'
set -eu
test "$(id -u)" = 10001
druide serve &
server=$!
trap 'kill $server 2> /dev/null || true' EXIT
for _ in $(seq 60); do python3 /opt/druide/healthcheck.py 2> /dev/null && break; sleep 1; done
python3 /opt/druide/healthcheck.py
druide draw あ --output /tmp/signer.jpg
TOKEN=$(druide token) python3 - <<'PYTHON'
import http.client, json, os

def ask(method, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", 8000)
    connection.request(method, path, body, headers)
    return connection.getresponse()

picture = open("/tmp/signer.jpg", "rb").read()
assert ask("GET", "/").status == 200
assert ask("POST", "/v1/analyze", picture).status == 401
answer = ask("POST", "/v1/analyze", picture, Authorization="Bearer " + os.environ["TOKEN"])
result = json.load(answer)
assert len(result["faces"]) == 1 and result["hands"][0]["sign"]["kana"] == "あ", result
PYTHON
test "$(stat -c %a /data/druide.sqlite3)" = 600
kill $server
wait $server
INSIDE
unshare --net sh -c 'ip link set lo up && exec "$@"' - \
    "${buildah[@]}" run "$container" -- sh -c "$(cat "$work/inside.sh")"
echo "== The image works"
