package library

import "github.com/fencepost-go/fencepost/internal/reason"

// The entries of the common loggers. Each has the last word, since its source reads the clock, takes
// locks and fills pools to no end that a caller could see.
var (
	zerolog = &entry{
		class:   computing,
		effects: []rule{{"Logger.Fatal", reason.Exit}, {"SetGlobalLevel DisableSampling", reason.SharedState}, {"RandomSampler.* BurstSampler.*", reason.Random}},
		risks:   []rule{{"New Logger.Output", reason.Clock}},
		traits: traits{
			Logs: `Event.Any Event.Bool* Event.Bytes Event.Dur* Event.Err Event.Float* Event.Int Event.Int8 Event.Int16 Event.Int32 Event.Int64
				Event.Interface Event.Msg Event.Msgf Event.Send Event.Str Event.Strs Event.Time Event.Uint*`,
			PrintsToWriter: "New",
			Inert:          "Logger",
			Narrowed:       "Logger",
			Unwatched:      "*",
		},
		stock: map[string]string{"Logger": "$.Nop()"},
	}
	zerologDefault = &entry{
		class:   computing,
		effects: []rule{{"Fatal", reason.Exit}},
		risks:   []rule{{"Output", reason.Clock}},
		traits:  traits{Logs: "Trace Debug Info Warn Error Err Log Print Printf"},
	}
	zap = &entry{
		class: computing,
		effects: []rule{
			{"Logger.Fatal SugaredLogger.Fatal* Logger.Log SugaredLogger.Log* Logger.Check", reason.Exit},
			{"Open Config.Build RegisterSink", reason.Files},
			{"ReplaceGlobals RedirectStdLog* RegisterEncoder", reason.SharedState},
		},
		risks: []rule{{"New", reason.Clock}},
		traits: traits{
			Logs: `L S NewNop Logger.Debug Logger.Info Logger.Warn Logger.Error Logger.With Logger.Named Logger.Sugar SugaredLogger.Debug*
				SugaredLogger.Info* SugaredLogger.Warn* SugaredLogger.Error* SugaredLogger.With SugaredLogger.Named
				Any Bool Duration Float64 Int Int32 Int64 String Strings Time Uint Uint32 Uint64`,
			Inert:     "Logger SugaredLogger",
			Narrowed:  "Logger SugaredLogger",
			Unwatched: "*",
		},
		stock: map[string]string{"*Logger": "$.NewNop()", "*SugaredLogger": "$.NewNop().Sugar()"},
	}
	logrus = &entry{
		class: computing,
		effects: []rule{
			{"Fatal* Exit Logger.Fatal* Logger.Exit Entry.Fatal*", reason.Exit},
			{"Set* AddHook RegisterExitHandler DeferExitHandler", reason.SharedState},
			{"Logger.Writer* Entry.Writer*", reason.Concurrency},
		},
		risks: []rule{{"Logger.SetOutput Entry.String Entry.Bytes", reason.Clock}},
		traits: traits{
			Logs: `Trace Tracef Debug Debugf Info Infof Print Printf Println Warn Warnf Error Errorf WithField* WithError
				Logger.Debug Logger.Debugf Logger.Info Logger.Infof Logger.Warn Logger.Warnf Logger.Error Logger.Errorf Logger.WithField* Logger.WithError
				Entry.Debug* Entry.Info* Entry.Warn* Entry.Error* Entry.WithField* Entry.WithError`,
			Inert:     "Logger Entry",
			Narrowed:  "Logger Entry",
			Unwatched: "*",
		},
		stock: map[string]string{"*Logger": "$.New()", "*Entry": "$.NewEntry($.New())"},
	}
)
