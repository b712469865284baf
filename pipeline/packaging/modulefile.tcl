#%Module1.0

proc ModulesHelp {} {
    puts stderr {TensorFlow and further packages, for «.Python».}
    puts stderr {They are listed in «.Root»/share/tfwheel/requirements.txt.}
}

module-whatis {TensorFlow «.Variant»}

conflict {«.Name»}
«range .Modules»
if {![is-loaded {«.»}]} {
    module load {«.»}
}
«end»
prepend-path PATH {«.Root»/bin}
prepend-path PYTHONPATH {«.Root»/startup.zip}
