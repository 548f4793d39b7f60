// Package facilities lists all that a generated test can supply.
package facilities

import (
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/clock"
	"github.com/fencepost-go/fencepost/internal/source/facility/config"
	"github.com/fencepost-go/fencepost/internal/source/facility/database"
	"github.com/fencepost-go/fencepost/internal/source/facility/env"
	"github.com/fencepost-go/fencepost/internal/source/facility/files"
	"github.com/fencepost-go/fencepost/internal/source/facility/flags"
	"github.com/fencepost-go/fencepost/internal/source/facility/goroutines"
	"github.com/fencepost-go/fencepost/internal/source/facility/secrets"
	"github.com/fencepost-go/fencepost/internal/source/facility/web"
	"github.com/fencepost-go/fencepost/internal/source/facility/zone"
)

// All is the list. A new facility goes last, since the order numbers the steps of a story.
var All = facility.NewList(
	clock.Facility,
	zone.Facility,
	env.Facility,
	flags.Facility,
	secrets.Facility,
	web.Facility,
	database.Facility,
	files.Facility,
	files.Current,
	config.Facility,
	goroutines.Facility,
)
