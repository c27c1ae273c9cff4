# gamma tape version 1
5 fire pointer=1250,-300
2 pointer=0,0 p2.right_stick=-70,100
