package dialog

import (
	"fyne.io/fyne/v2/lang"

	"diamondmerge/ui/i18n"
)

// ClearCache empties the disk cache in the background, and reports the freed space.
func (m *Manager) ClearCache() {
	store := m.session.Cache
	go func() {
		freedBytes, err := store.Clear()
		m.post(func() {
			if err != nil {
				m.ShowMessages(lang.L("The cache was not cleared completely"), []error{err})
				return
			}
			m.ShowNotice(lang.L("The cache is cleared"),
				lang.L("That freed {{.Size}}. Each map will take longer to open once.", i18n.Args{"Size": i18n.FormatFileSize(freedBytes)}))
		})
	}()
}
