package colorspace

import (
	"bytes"
	"slices"

	"diamondmerge/engine/plan"
)

// A Selection is the color space of a map, and the conversions that bring its tiles into it.
type Selection struct {
	Profile        []byte
	SourceProfiles [][]byte // as in plan.Plan
	Conversions    []int    // plan.Tile.ColorConversion for each image
}

// A colorSpace is a set of equivalent profiles.
type colorSpace struct {
	fingerprint fingerprint
	profile     []byte // the first that is not nil
	imageCount  int
}

// SelectProfile selects the color space that most images have. A tie goes to a space other
// than sRGB, whose gamut is the narrowest in common use. A malformed profile counts as none,
// and one that colors cannot be converted to is never selected over another.
func SelectProfile(images []plan.TileRef) Selection {
	profiles, profileIndexes := listDistinctProfiles(images)
	selection := Selection{Conversions: make([]int, len(images))}
	if len(profiles) == 1 {
		selection.Profile = profiles[0]
		return selection
	}

	spaces, spaceIndexes := groupEquivalentProfiles(profiles)
	for _, profileIndex := range profileIndexes {
		spaces[spaceIndexes[profileIndex]].imageCount++
	}
	const srgbIndex = 0
	selected := srgbIndex
	for i, space := range spaces {
		isTie := space.imageCount == spaces[selected].imageCount
		if space.imageCount > spaces[selected].imageCount || isTie && selected == srgbIndex {
			if _, err := buildTransformFromLab(space.profile); err == nil {
				selected = i
			}
		}
	}
	selection.Profile = spaces[selected].profile

	conversions := make([]int, len(spaces))
	for i, space := range spaces {
		if i != selected && space.imageCount > 0 {
			selection.SourceProfiles = append(selection.SourceProfiles, space.profile)
			conversions[i] = len(selection.SourceProfiles)
		}
	}
	for i, profileIndex := range profileIndexes {
		selection.Conversions[i] = conversions[spaceIndexes[profileIndex]]
	}
	return selection
}

// listDistinctProfiles returns the normalized profiles, and the index among them of each image's.
func listDistinctProfiles(images []plan.TileRef) (profiles [][]byte, indexes []int) {
	indexByContent := map[bool]map[string]int{false: {}, true: {}}
	indexes = make([]int, len(images))
	for i := range images {
		stored, isGray := images[i].Metadata.ICCProfile, images[i].Gray
		if i > 0 && isGray == images[i-1].Gray && bytes.Equal(stored, images[i-1].Metadata.ICCProfile) {
			indexes[i] = indexes[i-1] // avoids hashing a profile that tiles share in memory
			continue
		}
		index, found := indexByContent[isGray][string(stored)]
		if !found {
			index = len(profiles)
			indexByContent[isGray][string(stored)] = index
			profiles = append(profiles, NormalizeProfile(stored, isGray))
		}
		indexes[i] = index
	}
	return profiles, indexes
}

// groupEquivalentProfiles returns the color spaces, sRGB first, and the index among them of each profile's.
func groupEquivalentProfiles(profiles [][]byte) (spaces []colorSpace, indexes []int) {
	srgb, _ := computeFingerprint(SRGBProfile) // well-formed
	spaces, indexes = []colorSpace{{fingerprint: srgb}}, make([]int, len(profiles))
	for i, profile := range profiles {
		samples, err := computeFingerprint(profile)
		if err != nil {
			continue
		}
		indexes[i] = slices.IndexFunc(spaces, func(space colorSpace) bool { return space.fingerprint.matches(samples) })
		if indexes[i] < 0 {
			indexes[i], spaces = len(spaces), append(spaces, colorSpace{fingerprint: samples})
		}
		if space := &spaces[indexes[i]]; space.profile == nil {
			space.profile = profile
		}
	}
	return spaces, indexes
}
