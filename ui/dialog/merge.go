package dialog

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/lang"

	"diamondmerge/engine"
	"diamondmerge/engine/message"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/widget"
)

// ConfirmMerge merges maps, after prompting for a conflict policy if any output exists.
func (m *Manager) ConfirmMerge(maps ...*session.Map) {
	if m.warnIfPickerOpen() {
		return
	}
	maps = slices.Clone(maps)
	newAction := func(label string, policy session.ConflictPolicy) widget.Action {
		return widget.Action{Label: label, Run: func() { m.startMerge(session.MergeRequest{Maps: maps, OnConflict: policy}) }}
	}
	m.session.FindConflicts(maps, func(conflicts session.Conflicts) {
		if len(conflicts.Paths) == 0 {
			newAction("", session.FailOnConflict).Run()
			return
		}
		title, prompt, replaceLabel := describeConflicts(conflicts)
		m.Show(title, widget.NewBody(prompt), newCancelAction(), newAction(replaceLabel, conflicts.Replace), newAction(lang.L("Keep both"), session.Rename))
	})
}

func describeConflicts(conflicts session.Conflicts) (title, prompt, replaceLabel string) {
	paths := conflicts.Paths
	if len(conflicts.EditedPaths) > 0 {
		paths = conflicts.EditedPaths
	}
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	args := i18n.Args{"File": message.NewList(names).String(), "Other": filepath.Base(engine.FindFreeName(paths[0])), "Count": len(paths)}
	switch {
	case len(conflicts.EditedPaths) > 0:
		return lang.L("Keep your edits?"),
			lang.L("Edited since it was merged: {{.File}}. If you keep both, your edits stay and the new result is called {{.Other}}.", args),
			lang.L("Replace anyway")
	case len(paths) > 1:
		return lang.L("Replace the earlier results?"),
			lang.L("{{.Count}} results are already there. If you keep both, the new ones get names like {{.Other}}.", args),
			lang.L("Replace")
	}
	return lang.L("Replace the earlier result?"),
		lang.L("{{.File}} is already there. If you keep both, the new one is called {{.Other}}.", args),
		lang.L("Replace")
}

func (m *Manager) startMerge(request session.MergeRequest) {
	m.mergeRequest = request
	m.session.StartMerge(request)
}

// ShowFailures lists the failures of outcome, if any, and offers a retry where one can succeed.
func (m *Manager) ShowFailures(outcome *session.Outcome) {
	if len(outcome.Failures) == 0 {
		return
	}
	var errs []error
	for _, failure := range outcome.Failures {
		errs = append(errs, failure.Err)
	}
	title := map[session.JobKind]string{
		session.MergeJob: lang.L("The map was not merged"), session.PreviewJob: lang.L("The preview was not saved"),
		session.CutReviewJob: lang.L("No tiles were cut"),
		session.CutJob:       lang.L("No tiles were cut"), session.FusionJob: lang.L("The image was not sharpened"),
	}[outcome.Kind]
	if outcome.Kind == session.MergeJob && len(m.mergeRequest.Maps) > 1 {
		title = lang.L("Maps not merged: {{.Count}} of {{.Total}}", i18n.Args{"Count": len(errs), "Total": len(m.mergeRequest.Maps)})
	}
	if len(errs) == 1 && engine.IsSavedUnderOtherName(errs[0]) {
		title = lang.L("Saved under another name")
	}
	var actions []widget.Action
	if retry, ok := m.mergeRequest.BuildRetry(outcome); ok {
		actions = append(actions, widget.Action{Label: lang.L("Merge without damaged tiles"), Run: func() { m.startMerge(retry) }})
	}
	m.ShowMessages(title, errs, actions...)
}

// ConfirmUpdate is ConfirmMerge without a prompt if every existing output is outdated and unedited.
func (m *Manager) ConfirmUpdate(maps ...*session.Map) {
	if slices.ContainsFunc(maps, func(current *session.Map) bool { return current.Status == engine.ResultUnknown }) {
		m.ConfirmMerge(maps...)
	} else if !m.warnIfPickerOpen() {
		m.startMerge(session.MergeRequest{Maps: maps, OnConflict: session.ReplaceUnedited})
	}
}
