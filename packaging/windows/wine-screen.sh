# shellcheck shell=sh
# Runs a command inside the Wine root, on two monitors. The second lies left of the origin; with the prefix's
# scaling of 125%, that is where coordinates go wrong. Wine cannot find a second monitor on Xvfb.
set -e
cat >/tmp/xorg.conf <<CONF
Section "ServerFlags"
    Option "AutoAddDevices" "false"
    Option "AutoAddGPU" "false"
EndSection
Section "Device"
    Identifier "card"
    Driver "dummy"
    VideoRam 32768
EndSection
CONF
mkfifo /tmp/ready /tmp/managed
/usr/lib/xorg/Xorg -displayfd 3 -noreset -config /tmp/xorg.conf -logfile /tmp/xorg.log 3>/tmp/ready 2>/dev/null &
read -r number </tmp/ready
export DISPLAY=":$number"
xrandr --newmode main 96 1600 1600 1600 1600 1000 1000 1000 1000
xrandr --addmode DUMMY0 main
xrandr --newmode side 77 1280 1280 1280 1280 1000 1000 1000 1000
xrandr --addmode DUMMY1 side
xrandr --output DUMMY0 --mode main --pos 1280x0 --primary --output DUMMY1 --mode side --pos 0x0
export ORIGIN_X=1280 # where Windows programs have their 0
xrandr >/dev/null # only this probe marks the second monitor as connected
openbox --startup "sh -c 'echo >/tmp/managed'" >/dev/null 2>&1 &
read -r _ </tmp/managed

status=0
"$@" || status=$?
wineserver -k || true
wineserver -w
exit $status
