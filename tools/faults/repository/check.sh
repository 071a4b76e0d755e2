# The check of a fault run's projects on plain git: bash check.sh PORT
if compgen -G 'cards/*/broken'; then result=failed; else result=passed; fi
exec 3<>"/dev/tcp/127.0.0.1/$1"
echo "checked $(git rev-parse HEAD) $result" >&3
read -r <&3
[[ $result == passed ]]
