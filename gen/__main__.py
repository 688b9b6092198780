from gen.cli import main

main(prog_name="genmanifests")
