from predictability.cli import main

main()
