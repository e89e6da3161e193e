from emofuse.cli import main

raise SystemExit(main())
