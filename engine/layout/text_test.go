package layout

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"diamondmerge/engine/message"
)

func TestOptionsReadBack(t *testing.T) {
	var o Options
	for _, c := range [][3]string{
		{"diamond", " 100.5 × 58 ", "100.5x58"},
		{"margin", "0, -3", "0,-3"},
		{"axes", "Down-Right, down-left", "down-right,down-left"},
		{"step", "064", "64"},
		{"gaps", "close", "close"},
		{"frame", "FULL", "full"},
		{"order", "script", "script"},
		{"anchor", "top", "top"},
		{"clip", "false", "false"},
		{"blend", "seamless", "seamless"},
	} {
		if actual := o.Get(c[0]); actual != "" {
			t.Errorf("%s is %q before it is set", c[0], actual)
		}
		if err := o.Set(c[0], c[1]); err != nil || o.Get(c[0]) != c[2] {
			t.Errorf("%s %q reads back as %q, %v", c[0], c[1], o.Get(c[0]), err)
		}
	}
	const expected = `{"diamond":"100.5x58","margin":"0,-3","axes":"down-right,down-left","step":64,` +
		`"gaps":"close","frame":"full","order":"script","anchor":"top","clip":false,"blend":"seamless"}`
	if actual, err := json.Marshal(o); string(actual) != expected {
		t.Errorf("JSON is %s, %v", actual, err)
	}
}

func TestInvalidValuesListTheValidOnes(t *testing.T) {
	for _, c := range []struct {
		name, hint string
		values     []string
	}{
		{"diamond", "256x128", []string{"", "64", "64x", "0x0", "-64x32", "nanx32", "64xinf", "2000000x32", "64x32x2", "64,5x32"}},
		{"margin", "32,64", []string{"", "3", "1.5,2", "1,2,3", "99999999999,0", "2000000000,0", "0,-32769"}},
		{"axes", "down-left", []string{"", "up", "up,down", "up,up-right", "north,east", "x,up-right", "up,"}},
		{"step", "from 1", []string{"0", "-1", "1.5", "2,", "2,0"}},
		{"frame", "auto, diamond or full", []string{"", "all"}},
		{"clip", "true or false", []string{"maybe"}},
	} {
		for _, value := range c.values {
			var o Options
			err := o.Set(c.name, value)
			if !errors.Is(err, message.InvalidOptionValue) || !strings.Contains(err.Error(), c.hint) || o != (Options{}) {
				t.Errorf("%s %q gives %+v, %v", c.name, value, o, err)
			}
		}
	}
}

func TestOverKeepsAMarginWithItsDiamond(t *testing.T) {
	base := Options{Diamond: Diamond{64, 32}, Margin: &Margin{3, 4}, Clip: new(true), Order: OrderScript}
	actual := Options{Clip: new(false)}.WithDefaults(base)
	if *actual.Clip || actual.Get("margin") != "3,4" || actual.Diamond != base.Diamond || actual.Order != OrderScript {
		t.Errorf("clip over the base is %+v", actual)
	}
	if actual := (Options{Diamond: Diamond{96, 48}}).WithDefaults(base); actual.Margin != nil || actual.Diamond.Width != 96 {
		t.Errorf("a diamond over the base is %+v", actual)
	}
}

func TestRotateAndMirror(t *testing.T) {
	for _, c := range []struct{ Axes, rotated, mirrored Axes }{
		{Axes{}, Axes{DownRight, DownLeft}, Axes{UpLeft, DownLeft}},
		{Axes{DownLeft, UpLeft}, Axes{UpLeft, UpRight}, Axes{DownRight, UpRight}},
		{Axes{Right, Down}, Axes{Down, Left}, Axes{Left, Down}},
	} {
		if c.Axes.Rotate() != c.rotated || c.Axes.Mirror() != c.mirrored {
			t.Errorf("%v rotates to %v and mirrors to %v", c.Axes, c.Axes.Rotate(), c.Axes.Mirror())
		}
	}
}
