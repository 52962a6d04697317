package install

// Where the makers publish.
const (
	ChromeForTesting = "https://storage.googleapis.com/chrome-for-testing-public"
	NPMRegistry      = "https://registry.npmjs.org"
)

// ShellVersion is a stable release, of the major version that the tests run on.
const ShellVersion = "156.0.8078.73"

// shellSums are the SHA-256 of the archives. Google publishes none; docs/install.md says where these come from.
var shellSums = map[string]string{
	"linux64":     "77eb8d52798efc7a857ab61abcc62a456d8ea9635b02341d06dffee2761768c8",
	"linux-arm64": "98c084708f0f1fa4ed589ad601cc79b437f0cebe60ffc9794af78a085c01a2a7",
	"mac-x64":     "be798095cd693357a7a6a0e7a0c4ebd81563e16f51225eb98aacc906d6326519",
	"mac-arm64":   "512c7d34cd5b65d617a39a48915b490eed4208a63e9d47b0fd7893e83be85765",
	"win64":       "e6d26810df71efd0a3dfd0f7246d75d279ebdf8a8ec153d1ac44069657298628",
}

// platforms has Chrome for Testing's name for each of Go's.
var platforms = map[string]string{
	"linux/amd64": "linux64", "linux/arm64": "linux-arm64", "darwin/amd64": "mac-x64", "darwin/arm64": "mac-arm64",
	"windows/amd64": "win64", "windows/arm64": "win64", // Windows on Arm emulates x64
}

// AxeVersion is that of package.json, and axeSum the SHA-256 of its axe.min.js. A test compares both.
const (
	AxeVersion = "4.14.1"
	axeSum     = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c"
)
